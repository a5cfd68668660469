import { nameOfAgent, type RunState, specsOf, statusOf } from "@proofloop/engine/core";
import { isScripted, type Plan, type ProjectSettings } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { Markdown } from "../../ui/markdown.tsx";
import { ScriptedBadge, Spinner } from "../../ui/state.tsx";
import { usePlanEditing } from "../agent/plan-draft.ts";
import { PlanEditor } from "../agent/plan-editor.tsx";
import { hasUnits, PlanSteps, planFigures } from "../plan-steps.tsx";
import { PlannedTeam, PlannedUnits, SaveLink } from "../swarm/swarm-plan.tsx";

const CHECK_SOURCES: Record<ProjectSettings["source"], string> = {
  task: "Given with the task",
  config: "From .proofloop/config.yaml",
  detected: "Detected on the base commit",
  none: "",
};

/** The first line, or else the first sentence, when it is short enough to be a heading. */
const HEADLINE = /^.{1,100}(?=[\r\n]|$)|^.{1,140}?[.!?](?=\s|$)/;

function Part({ title, aside, children }: { title: string; aside?: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-3">
      <div className="flex items-baseline justify-between gap-4 border-b pb-2">
        <h3 className="font-medium">{title}</h3>
        <span className="text-xs text-faint">{aside}</span>
      </div>
      {children}
    </div>
  );
}

function Commands({ settings: { setup, checks } }: { settings: ProjectSettings }): ReactNode {
  const rows = [...(setup ? [["Setup", setup]] : []), ...[...new Set(checks)].map((check) => ["Check", check])];
  return (
    <>
      <dl className="space-y-1 empty:hidden">
        {rows.map(([role, command]) => (
          <div key={`${role}:${command}`} className="flex items-baseline gap-3">
            <dt className="w-10 shrink-0 text-xs text-faint">{role}</dt>
            <dd className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">{command}</dd>
          </div>
        ))}
      </dl>
      {checks.length === 0 && <p className="text-muted">No checks were found, so the change will be unchecked.</p>}
    </>
  );
}

function PlanParts({ state, plan }: { state: RunState; plan: Plan }): ReactNode {
  const { draft } = usePlanEditing(state);
  const { id, name, options, files, prepared } = state;
  const team = prepared?.team;
  const specs = team ? specsOf(plan, options) : [];
  const steps =
    team && hasUnits(state) ? (
      <PlannedUnits plan={plan} specs={specs} team={team} />
    ) : (
      <PlanSteps plan={plan} files={files} />
    );
  return (
    <>
      <Part title="Plan" aside={draft ? "Editing" : planFigures(plan, hasUnits(state))}>
        {draft ? <PlanEditor state={state} draft={draft} /> : steps}
        {team && !draft && <SaveLink taskId={id} name={name} what="plan" />}
      </Part>
      {team && (
        <Part title="Team" aside={team.name}>
          <PlannedTeam specs={specs} team={team} />
          <SaveLink taskId={id} name={name} what="team" />
        </Part>
      )}
    </>
  );
}

export function TaskOverview({ state }: { state: RunState }): ReactNode {
  const { options, plan, prepared, files, work } = state;
  const text = options.task.trim();
  const title = HEADLINE.exec(text)?.[0];
  const details = text.slice(title?.length).trim();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
    <article aria-label="Task and plan" tabIndex={0} className="h-full overflow-y-auto">
      <div className="mx-auto max-w-2xl space-y-7 p-4 wide:p-8">
        <div className="space-y-2">
          <p className="flex items-center gap-2 text-xs text-faint">
            {state.name}
            {isScripted(state.model.ref) && <ScriptedBadge />}
          </p>
          <h2 className="text-lg leading-snug font-semibold tracking-tight wrap-anywhere">{title ?? "Task"}</h2>
          {details && (
            <div className="text-muted [&_p]:whitespace-pre-line">
              <Markdown>{details}</Markdown>
            </div>
          )}
        </div>
        {work && files.size === 0 && (
          <Part title="The agent's answer" aside="No file was changed">
            <Markdown>{work.summary}</Markdown>
          </Part>
        )}
        {plan && <PlanParts state={state} plan={plan} />}
        {!plan && statusOf(state) === "planning" && (
          <Part title="Plan">
            <p className="flex items-center gap-2 text-muted">
              <Spinner /> The {nameOfAgent(state) ?? "planner"} is reading the repository.
            </p>
          </Part>
        )}
        {prepared && (
          <Part title="What the proof runs" aside={CHECK_SOURCES[prepared.settings.source]}>
            <Commands settings={prepared.settings} />
          </Part>
        )}
      </div>
    </article>
  );
}
