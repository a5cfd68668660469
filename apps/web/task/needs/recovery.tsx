import type { RunState } from "@proofloop/engine/core";
import type { Resumption, TaskError } from "@proofloop/engine/protocol";
import { modelName } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleX, KeyRound } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { api, client } from "../../client/api.ts";
import { limitsOf, textOf } from "../../client/form-values.ts";
import { errorInPageWords, inPageWords } from "../../client/page-words.ts";
import { SandboxChoices } from "../../start/sandbox-setup.tsx";
import { Button } from "../../ui/button.tsx";
import { AreaField, Form, TextField } from "../../ui/field.tsx";
import { ModelPicker } from "../../ui/model-picker.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { KeptWork, PatchLink } from "./delivery.tsx";
import { NeedCard } from "./need-card.tsx";

/** Twice a very small budget would not pay for one more call. */
const LEAST_USEFUL_TOKENS = 50_000;

const TITLES: Record<string, string> = {
  budget_exceeded: "The budget is spent",
  proof_failed: "The proof keeps failing",
  stuck: "The agent is stuck",
  delivery_failed: "The branch could not be delivered",
  sandbox_unavailable: "The sandbox is not available",
  disk_full: "The server's disk is full",
  provider_error: "The model call failed",
  executor_failed: "The outside agent could not run",
  setup_failed: "The setup command failed",
  repository_error: "The repository could not be read",
  dependency_failed: "The task that this one builds on is not complete",
  hook_abort: "The guard stopped the task",
  protocol_abort: "A protocol stopped the task",
};

function resumptionOf(form: FormData): Resumption {
  const setup = form.has("setup") ? (textOf(form, "setup") ?? "") : undefined;
  return { ...limitsOf(form), api_key: textOf(form, "api_key"), model: textOf(form, "model"), setup };
}

export function ResumeForm({ state, children }: { state: RunState; children: ReactNode }): ReactNode {
  const resume = useMutation({
    mutationFn: async (form: FormData) =>
      client.resume.mutate({ id: state.id, waitingId: state.wait?.id, ...resumptionOf(form) }),
  });
  return (
    <Form className="flex flex-col gap-2.5" onSend={resume.mutate}>
      {children}
      <ErrorNote error={errorInPageWords(resume.error)} />
      <div className="flex flex-wrap gap-1.5">
        <Button type="submit" look="primary" busy={resume.isPending}>
          Resume
        </Button>
        {state.ended ? <KeptWork state={state} /> : <PatchLink state={state} />}
      </div>
    </Form>
  );
}

function ModelFields({ state }: { state: RunState }): ReactNode {
  // A task that came with its own key never falls back on a saved one.
  const { ownKey } = state.model;
  const [model, setModel] = useState("");
  const saveInstead = (
    <>
      Or{" "}
      <Link href="/#models" className="link">
        save a key
      </Link>{" "}
      and leave this empty.
    </>
  );
  return (
    <>
      <TextField
        label="API key"
        name="api_key"
        type="password"
        required={ownKey !== null && state.wait?.kind === "key"}
        hint={<>For this task alone, and never stored. {!ownKey && saveInstead}</>}
      />
      <ModelPicker value={model} onChange={setModel} fallback={modelName(state.model.ref)} />
      <input type="hidden" name="model" value={model} />
    </>
  );
}

function BudgetFields({ state: { options } }: { state: RunState }): ReactNode {
  const { budget_limit, max_cost } = options;
  return (
    <div className="flex gap-2.5 empty:hidden">
      {budget_limit && (
        <TextField
          label="New budget in tokens"
          name="budget_limit"
          defaultValue={Math.max(2 * budget_limit, LEAST_USEFUL_TOKENS)}
        />
      )}
      {max_cost && <TextField label="New budget in dollars" name="max_cost" defaultValue={2 * max_cost} />}
    </div>
  );
}

function Cause({ children }: { children: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
    <p tabIndex={0} className="max-h-40 overflow-y-auto text-muted">
      <Sentence>{children}</Sentence>
    </p>
  );
}

/** How the machine stands now says more than the error of a moment ago. */
function SandboxRemedy({ state, cause }: { state: RunState; cause: string }): ReactNode {
  const sandbox = useQuery(api.overview.queryOptions()).data?.sandbox;
  if (sandbox?.kind === null) return <SandboxChoices sandbox={sandbox} />;
  const hasConsent = sandbox?.kind === "none" && sandbox.consented;
  return (
    <ResumeForm state={state}>
      <Cause>{hasConsent ? "Commands are now allowed to run without a sandbox. Resume to go on." : cause}</Cause>
    </ResumeForm>
  );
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
  const isTeamStuck = code === "stuck" && state.loop !== null;
  const title = isTeamStuck ? "The team is stuck" : (TITLES[code] ?? "The task has stopped");
  const card = { tone: "bad", icon: <CircleX />, title } as const;
  if (code === "sandbox_unavailable") {
    return (
      <NeedCard {...card}>
        <SandboxRemedy state={state} cause={message} />
      </NeedCard>
    );
  }
  return (
    <NeedCard {...card}>
      <Cause>{code === "budget_exceeded" ? inPageWords(message) : message}</Cause>
      {recoverable ? (
        <ResumeForm state={state}>
          {code === "budget_exceeded" && <BudgetFields state={state} />}
          {code === "provider_error" && <ModelFields state={state} />}
          {code === "setup_failed" && (
            <AreaField isCode label="Setup command" name="setup" defaultValue={state.prepared?.settings.setup ?? ""} />
          )}
        </ResumeForm>
      ) : (
        <KeptWork state={state} />
      )}
    </NeedCard>
  );
}
