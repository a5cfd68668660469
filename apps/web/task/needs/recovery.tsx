import { modelName, type RunState } from "@proofloop/engine/core";
import type { Resumption, TaskError } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleX, KeyRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { api, client } from "../../client/api.ts";
import { limitsOf, textOf } from "../../client/form-values.ts";
import { SandboxSetup } from "../../start/sandbox-setup.tsx";
import { Button } from "../../ui/button.tsx";
import { Form, TextField } from "../../ui/field.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { PatchLink } from "./delivery.tsx";
import { NeedCard } from "./need-card.tsx";

const TITLES: Record<string, string> = {
  budget_exceeded: "The budget is spent",
  proof_failed: "The proof keeps failing",
  stuck: "The agent is stuck",
  delivery_failed: "The branch could not be delivered",
  sandbox_unavailable: "The sandbox is not available",
  provider_error: "The model call failed",
  setup_failed: "The setup command failed",
  repository_error: "The repository could not be read",
  hook_abort: "The guard stopped the task",
};

function resumptionOf(form: FormData): Resumption {
  const setup = form.has("setup") ? (textOf(form, "setup") ?? "") : undefined;
  return { ...limitsOf(form), api_key: textOf(form, "api_key"), model: textOf(form, "model"), setup };
}

function ResumeForm({ state, children }: { state: RunState; children: ReactNode }): ReactNode {
  const resume = useMutation({
    mutationFn: async (form: FormData) =>
      client.resume.mutate({ id: state.id, waitingId: state.wait?.id, ...resumptionOf(form) }),
  });
  return (
    <Form className="flex flex-col gap-2.5" onSend={resume.mutate}>
      {children}
      <ErrorNote error={resume.error} />
      <div className="flex flex-wrap gap-1.5">
        <Button type="submit" look="primary" busy={resume.isPending}>
          Resume
        </Button>
        <PatchLink state={state} />
      </div>
    </Form>
  );
}

function ModelFields({ state }: { state: RunState }): ReactNode {
  return (
    <>
      <TextField
        label="API key"
        name="api_key"
        type="password"
        hint={
          <>
            For this task alone, and never stored. Or{" "}
            <Link href="/#models" className="link">
              save a key
            </Link>{" "}
            and leave this empty.
          </>
        }
      />
      <TextField label="Another model" name="model" placeholder={modelName(state.model.ref)} />
    </>
  );
}

function BudgetFields({ state: { options } }: { state: RunState }): ReactNode {
  const { budget_limit, max_cost } = options;
  return (
    <div className="flex gap-2.5 empty:hidden">
      {budget_limit && <TextField label="New budget in tokens" name="budget_limit" defaultValue={2 * budget_limit} />}
      {max_cost && <TextField label="New budget in dollars" name="max_cost" defaultValue={2 * max_cost} />}
    </div>
  );
}

function SandboxRemedy(): ReactNode {
  const sandbox = useQuery(api.overview.queryOptions()).data?.sandbox;
  return sandbox?.kind === null && <SandboxSetup sandbox={sandbox} />;
}

export function MissingKey({ state, reason }: { state: RunState; reason: string }): ReactNode {
  return (
    <NeedCard icon={<KeyRound />} title="The task needs a key">
      <p className="text-muted">
        <Sentence>{reason}</Sentence>
      </p>
      <ResumeForm state={state}>
        <ModelFields state={state} />
      </ResumeForm>
    </NeedCard>
  );
}

export function Recovery({ state, error }: { state: RunState; error: TaskError }): ReactNode {
  const { code, message, recoverable } = error;
  return (
    <NeedCard tone="bad" icon={<CircleX />} title={TITLES[code] ?? "The task has stopped"}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach */}
      <p tabIndex={0} className="max-h-40 overflow-y-auto text-muted">
        <Sentence>{message}</Sentence>
      </p>
      {recoverable ? (
        <ResumeForm state={state}>
          {code === "budget_exceeded" && <BudgetFields state={state} />}
          {code === "provider_error" && <ModelFields state={state} />}
          {code === "sandbox_unavailable" && <SandboxRemedy />}
          {code === "setup_failed" && (
            <TextField
              label="Setup command"
              name="setup"
              className="font-mono text-xs"
              defaultValue={state.prepared?.settings.setup ?? ""}
            />
          )}
        </ResumeForm>
      ) : (
        <PatchLink state={state} />
      )}
    </NeedCard>
  );
}
