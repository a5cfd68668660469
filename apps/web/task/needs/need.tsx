import { formOf, type RunState } from "@proofloop/engine/core";
import { type OpenWait, teamStepsOf } from "@proofloop/engine/protocol";
import { Ban, MessageCircleQuestion, Plug, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { PlanNeed } from "../agent/plan-need.tsx";
import { UnitLink } from "../swarm/unit-link.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { Decision } from "./decision.tsx";
import { Delivery, KeptWork } from "./delivery.tsx";
import { NeedCard } from "./need-card.tsx";
import { MissingKey, Recovery, ResumeForm } from "./recovery.tsx";
import { ReviewNeed } from "./review-need.tsx";

const COMMAND = {
  icon: <TriangleAlert />,
  title: "Allow this command?",
  labels: { approve: "Allow once", reject: "Refuse", confirm: "Refuse the command" },
};
const CONSENT = {
  icon: <Plug />,
  title: "Use this repository's MCP server?",
  labels: { approve: "Approve the server", reject: "Go on without it", confirm: "Refuse the server" },
};

function AskingUnit({ wait: { unit } }: { wait: OpenWait }): ReactNode {
  if (unit === undefined) return null;
  return (
    <p className="text-muted">
      From <UnitLink id={unit}>{unit.split(":")[0]}</UnitLink>. The other units go on meanwhile.
    </p>
  );
}

function Waiting({ state, wait }: { state: RunState; wait: OpenWait }): ReactNode {
  const { focusComposer } = useWorkbench();
  const answer = { id: state.id, waitingId: wait.id };
  switch (wait.kind) {
    case "plan":
      return <PlanNeed state={state} waitingId={wait.id} />;
    case "review":
      return <ReviewNeed state={state} waitingId={wait.id} />;
    case "command": {
      const { icon, title, labels } = wait.server === undefined ? COMMAND : CONSENT;
      return (
        <NeedCard icon={icon} title={title}>
          <AskingUnit wait={wait} />
          <pre className="rounded-md border bg-canvas p-2 text-xs whitespace-pre-wrap wrap-anywhere">
            {wait.command}
          </pre>
          <p className="text-muted">
            <Sentence>{wait.reason}</Sentence>
          </p>
          <Decision answer={answer} labels={labels} />
        </NeedCard>
      );
    }
    case "question":
      return (
        <NeedCard icon={<MessageCircleQuestion />} title="The agent has a question">
          <AskingUnit wait={wait} />
          <Markdown>{wait.question}</Markdown>
          <Button look="primary" className="self-start" onClick={focusComposer}>
            Answer
          </Button>
        </NeedCard>
      );
    case "key":
      return <MissingKey state={state} reason={wait.reason} />;
  }
}

/** What the task needs from the person, or how it ended. Nothing while it works. */
export function Need({ state }: { state: RunState }): ReactNode {
  // A skill build shows its forms and its result in a pane of their own.
  if (state.skill && (formOf(state) || state.ended === "complete")) return null;
  if (state.wait) return <Waiting key={state.wait.id} state={state} wait={state.wait} />;
  if (state.ended === "complete") return <Delivery state={state} />;
  if (state.ended === "error" && state.error) return <Recovery key={state.seq} state={state} error={state.error} />;
  if (state.ended !== "cancelled") return null;
  return (
    <NeedCard tone="neutral" icon={<Ban />} title="Cancelled">
      {teamStepsOf(state.workflow).length > 0 ? (
        <ResumeForm key={state.endings} state={state}>
          <p className="text-muted">The work so far is kept, and the team can go on where it stopped.</p>
        </ResumeForm>
      ) : (
        <>
          <p className="text-muted">The work so far is kept. A message reopens the task.</p>
          <KeptWork state={state} />
        </>
      )}
    </NeedCard>
  );
}
