import { useMutation } from "@tanstack/react-query";
import { FolderGit2, GitBranch, SlidersHorizontal } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { client } from "../client/api.ts";
import { repositoryName } from "../client/format.ts";
import { remember, useStoredText } from "../client/storage.ts";
import { Button } from "../ui/button.tsx";
import { Form, VERBATIM } from "../ui/field.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { TaskOptionFields } from "./task-option-fields.tsx";
import { APPROACHES, type Approach, newIdempotencyKey, taskRequestOf } from "./task-request.ts";

const DRAFT = "draft:new";
const REPOSITORIES_SHOWN = 4;
const PLACE = "flex h-10 min-w-0 items-center gap-2 px-3 text-faint focus-within:text-ink";
const PLACE_INPUT = "min-w-0 flex-1 text-ink outline-none";

function ApproachPicker({ value, onChange }: { value: Approach; onChange(approach: Approach): void }): ReactNode {
  return (
    <div role="radiogroup" aria-label="Approach" className="flex rounded-md bg-hover p-0.5">
      {(Object.keys(APPROACHES) as Approach[]).map((approach) => (
        <label
          key={approach}
          className="relative flex h-6 items-center rounded-[5px] px-2.5 font-medium whitespace-nowrap text-muted outline-running has-checked:bg-canvas has-checked:text-ink has-checked:shadow-xs has-focus-visible:outline-2 max-wide:h-7"
        >
          <input
            type="radio"
            name="approach"
            className="absolute inset-0 cursor-pointer appearance-none outline-none"
            checked={value === approach}
            onChange={() => onChange(approach)}
          />
          {APPROACHES[approach].label}
        </label>
      ))}
    </div>
  );
}

interface TaskFormProps {
  /** The most recent first. */
  repositories: string[];
  defaultModel: string | null;
}

export function TaskForm({ repositories, defaultModel }: TaskFormProps): ReactNode {
  const router = useRouter();
  const [task, setTask] = useStoredText(DRAFT);
  const [repo, setRepo] = useState("");
  const [approach, setApproach] = useState<Approach>("plan");
  const [showsOptions, setShowsOptions] = useState(false);
  // Sending the same request again, after an answer that was lost, must not start a second task.
  const attempt = useRef({ request: "", key: "" });
  const start = useMutation({
    async mutationFn(form: FormData) {
      const body = taskRequestOf(form, approach);
      const request = JSON.stringify(body);
      if (attempt.current.request !== request) attempt.current = { request, key: newIdempotencyKey() };
      return client.start.mutate({ ...body, idempotencyKey: attempt.current.key });
    },
    onSuccess({ id }) {
      remember(DRAFT, "");
      router.push(`/tasks/${id}`);
    },
  });

  return (
    <Form aria-label="New task" className="flex flex-col gap-3" onSend={start.mutate}>
      <div className="card border-edge shadow-xs transition-colors focus-within:border-faint">
        <div className="flex border-b max-sm:flex-col">
          <label className={`${PLACE} sm:flex-1`}>
            <FolderGit2 />
            <input
              name="repo"
              aria-label="Repository"
              placeholder="Repository: a path, a git URL or owner/name"
              value={repo}
              onChange={(event) => setRepo(event.target.value)}
              className={PLACE_INPUT}
              {...VERBATIM}
            />
          </label>
          <label className={`${PLACE} max-sm:border-t sm:w-48 sm:border-l`}>
            <GitBranch />
            <input
              name="branch"
              aria-label="Branch"
              placeholder="Branch (optional)"
              className={PLACE_INPUT}
              {...VERBATIM}
            />
          </label>
        </div>
        <textarea
          name="task"
          aria-label="Task"
          placeholder="Describe the change, and how you would know that it works…"
          value={task}
          onChange={(event) => setTask(event.target.value)}
          // biome-ignore lint/a11y/noAutofocus: writing the task is what this page is for
          autoFocus={defaultModel !== null}
          className="field-sizing-content block max-h-96 min-h-28 w-full resize-none p-3 text-base outline-none"
        />
        <div className="flex flex-wrap items-center gap-2 p-2">
          <ApproachPicker value={approach} onChange={setApproach} />
          <span className="min-w-0 flex-1 truncate text-xs text-faint max-sm:hidden">{APPROACHES[approach].hint}</span>
          <Button
            look="quiet"
            className="ml-auto"
            aria-expanded={showsOptions}
            onClick={() => setShowsOptions(!showsOptions)}
          >
            <SlidersHorizontal />
            Options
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
        <div hidden={!showsOptions} className="border-t p-3">
          <TaskOptionFields defaultModel={defaultModel} />
        </div>
      </div>
      <ErrorNote error={start.error} />
      {repositories.length > 0 && (
        <div className="flex flex-wrap items-center gap-1.5">
          <span className="mr-1 text-xs text-faint">Recent repositories</span>
          {repositories.slice(0, REPOSITORIES_SHOWN).map((location) => (
            <button
              key={location}
              type="button"
              title={location}
              onClick={() => setRepo(location)}
              className="h-6 max-w-48 truncate rounded-md border px-2 text-xs text-muted hover:bg-hover hover:text-ink"
            >
              {repositoryName(location)}
            </button>
          ))}
        </div>
      )}
    </Form>
  );
}
