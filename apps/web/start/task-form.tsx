import { Delegation } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { SlidersHorizontal } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { client, queryClient } from "../client/api.ts";
import { useDraft } from "../client/drafts.ts";
import { useIdempotencyKey } from "../client/idempotency.ts";
import { errorInPageWords } from "../client/page-words.ts";
import { Button } from "../ui/button.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { ModelPicker } from "../ui/model-picker.tsx";
import { AttachButton } from "../ui/prompt/attachments.tsx";
import { mentionedFiles } from "../ui/prompt/mentions.ts";
import { PromptBox } from "../ui/prompt/prompt-box.tsx";
import { requireSendable, usePrompt } from "../ui/prompt/use-prompt.ts";
import { Segmented } from "../ui/segmented.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { DelegationPicker } from "./delegation-picker.tsx";
import { KnownRepositories, RepositoryFields } from "./repository-fields.tsx";
import { SwarmOptionFields } from "./swarm-option-fields.tsx";
import { TaskOptionFields } from "./task-option-fields.tsx";
import { APPROACHES, taskRequestOf } from "./task-request.ts";
import { useRepository } from "./use-repository.ts";

const Choices = z
  .object({
    approach: z.enum(["plan", "execute", "quick", "swarm", "loop"]),
    delegation: Delegation,
    model: z.string(),
    uncommitted: z.boolean(),
  })
  .partial();

export function TaskForm({ defaultModel }: { defaultModel: string | null }): ReactNode {
  const router = useRouter();
  const prompt = usePrompt("draft:new");
  const repository = useRepository();
  const [choices, changeChoices] = useDraft("draft:new:choices", Choices);
  const { approach = "plan", delegation = "ask", model = "", uncommitted = false } = choices ?? {};
  const choose = (choice: z.infer<typeof Choices>): void => changeChoices((now) => ({ ...now, ...choice }));
  const [showsOptions, setShowsOptions] = useState(false);
  const keyFor = useIdempotencyKey();
  const start = useMutation({
    async mutationFn(form: FormData) {
      if (prompt.isAttaching) throw new Error("An image is still being scaled. Start again in a moment.");
      requireSendable(prompt);
      const { text, images } = prompt;
      const body = { ...taskRequestOf(form, approach), ...(images.length > 0 && { images }) };
      const { paths } = repository;
      // A repository that can't be listed now is reported by the start itself, and its agents can still read a path.
      const files = await mentionedFiles(text, async () =>
        typeof paths === "string" ? [] : queryClient.fetchQuery(paths).catch(() => []),
      );
      const { id } = await client.start.mutate({ ...body, files, idempotencyKey: keyFor(body) });
      prompt.clear({ text, images: images.length });
      repository.forgetTyped();
      changeChoices(() => null);
      router.push(`/tasks/${id}`);
    },
  });
  const savesCommands = repository.saved?.setup !== undefined || repository.saved?.checks !== undefined;

  return (
    <Form aria-label="New task" className="flex flex-col gap-3" onSend={start.mutate}>
      <div className="card border-edge shadow-xs transition-colors focus-within:border-faint">
        <RepositoryFields repository={repository} />
        <PromptBox
          prompt={prompt}
          paths={repository.paths}
          name="task"
          aria-label="Task"
          placeholder="Describe the change, and how you would know that it works. @ mentions a file…"
          autoFocus={defaultModel !== null}
          className="field-sizing-content block max-h-96 min-h-28 w-full resize-none p-3 text-base outline-none"
          listClassName="top-full left-2 w-104 max-w-[calc(100%-1rem)]"
        />
        <div className="flex flex-wrap items-center gap-x-1 gap-y-1.5 px-2 pt-1 pb-2">
          <AttachButton prompt={prompt} />
          <ModelPicker look="quiet" value={model} onChange={(name) => choose({ model: name })} />
          <input type="hidden" name="model" value={model} />
          {repository.location.trim().startsWith("/") && (
            <label className="flex h-6 items-center gap-1.5 rounded-md px-1.5 text-xs text-muted hover:bg-hover hover:text-ink">
              <input
                type="checkbox"
                name="uncommitted"
                checked={uncommitted}
                onChange={({ target }) => choose({ uncommitted: target.checked })}
                className="size-3.5 accent-ink"
              />
              Include uncommitted work
            </label>
          )}
        </div>
        <div className="flex flex-wrap items-center gap-2 border-t p-2">
          <Segmented
            aria-label="Approach"
            name="approach"
            choices={APPROACHES}
            className="max-sm:w-full max-sm:*:flex-auto max-sm:*:justify-center max-sm:*:px-1!"
            value={approach}
            onChange={(next) => choose({ approach: next })}
          />
          <span className="min-w-0 flex-1 text-xs text-faint max-sm:px-1 sm:truncate">{APPROACHES[approach].hint}</span>
          <Button
            look="quiet"
            className="ml-auto"
            aria-expanded={showsOptions}
            onClick={() => setShowsOptions(!showsOptions)}
          >
            <SlidersHorizontal />
            <span className="max-sm:sr-only">Options</span>
          </Button>
          <Button
            type="submit"
            look={defaultModel ? "primary" : "plain"}
            className="max-sm:w-full"
            busy={start.isPending || start.isSuccess}
          >
            Start task
          </Button>
        </div>
        {approach === "swarm" && (
          <DelegationPicker value={delegation} onChange={(next) => choose({ delegation: next })} />
        )}
        <div hidden={!showsOptions} className="border-t p-3">
          {approach === "swarm" && <SwarmOptionFields />}
          {approach === "loop" && (
            <div className="mb-3 border-b pb-3">
              <TextField
                label="Team"
                name="team"
                placeholder="default-workflow"
                hint="A workflow in the repository's committed .claude-looper/configuration.json. With no such file, the built-in team works."
              />
            </div>
          )}
          <TaskOptionFields repository={repository} />
        </div>
      </div>
      {savesCommands && !showsOptions && (
        <p className="text-xs text-faint">This repository's saved commands are filled in under Options.</p>
      )}
      <ErrorNote error={prompt.fault ?? errorInPageWords(start.error)} />
      <KnownRepositories repository={repository} />
    </Form>
  );
}
