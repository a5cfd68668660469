import type { RunState } from "@proofloop/engine/core";
import { Risk } from "@proofloop/engine/protocol";
import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../../ui/button.tsx";
import { AreaField, Form, VERBATIM } from "../../ui/field.tsx";
import { Keys } from "../../ui/keys.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { hasUnits } from "../plan-steps.tsx";
import { usePlanEditing } from "./plan-draft.ts";
import type { PlanDraft, StepDraft } from "./plan-form.ts";

const MOST_STEPS = 100;
const LINE = "field-sizing-content block w-full resize-none rounded-sm px-1.5 py-0.5 wrap-anywhere";

interface StepEditorProps {
  step: StepDraft;
  place: number;
  last: number;
  onChange(change: Partial<StepDraft>): void;
  onMove(by: number): void;
  onRemove(): void;
}

function StepEditor({ step, place, last, onChange, onMove, onRemove }: StepEditorProps): ReactNode {
  const { unit } = step;
  const name = `step ${place + 1}`;
  return (
    <li className="flex flex-wrap items-start gap-x-1 p-2">
      <span className="mt-0.75 ml-1 flex size-4.5 shrink-0 items-center justify-center rounded-full border border-edge text-[10px] text-muted">
        {place + 1}
      </span>
      <div className="min-w-56 flex-1">
        <textarea
          rows={1}
          aria-label={`Step ${place + 1}`}
          placeholder="What this step does"
          value={step.title}
          onChange={({ target }) => onChange({ title: target.value })}
          onKeyDown={(event) => {
            const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
            if (!by || !event.altKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            onMove(by);
          }}
          className={LINE}
        />
        <textarea
          rows={1}
          aria-label={`Files of ${name}`}
          placeholder="Its files, one to a line"
          value={step.files}
          onChange={({ target }) => onChange({ files: target.value })}
          className={`${LINE} font-mono text-xs text-muted`}
          {...VERBATIM}
        />
        {unit && (
          <label className="flex items-center pl-1.5 text-xs text-faint">
            <span className="mr-1 max-w-1/2 truncate font-mono text-muted">{unit.id}</span>
            <span className="whitespace-nowrap">comes after</span>
            <input
              placeholder="no other unit"
              value={unit.after}
              onChange={({ target }) => onChange({ unit: { ...unit, after: target.value } })}
              // A browser would send the form, which approves the plan.
              onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
              className="h-6 w-0 flex-1 rounded-sm px-1.5 font-mono text-muted"
              {...VERBATIM}
            />
          </label>
        )}
      </div>
      <div className="ml-auto flex items-center">
        <select
          aria-label={`Risk of ${name}`}
          value={step.risk}
          onChange={({ target }) => onChange({ risk: Risk.parse(target.value) })}
          className="field-sizing-content mr-1 h-6 rounded-md bg-raised text-xs text-muted hover:bg-hover"
        >
          {Risk.options.map((risk) => (
            <option key={risk} value={risk}>
              {risk} risk
            </option>
          ))}
        </select>
        <IconButton label={`Move ${name} up`} disabled={place === 0} onClick={() => onMove(-1)}>
          <ArrowUp />
        </IconButton>
        <IconButton label={`Move ${name} down`} disabled={place === last} onClick={() => onMove(1)}>
          <ArrowDown />
        </IconButton>
        <IconButton label={`Remove ${name}`} disabled={last === 0} onClick={onRemove}>
          <Trash2 />
        </IconButton>
      </div>
    </li>
  );
}

export function PlanEditor({ state, draft: { summary, steps } }: { state: RunState; draft: PlanDraft }): ReactNode {
  const { change, discard, approval } = usePlanEditing(state);
  const list = useRef<HTMLOListElement>(null);
  /** The focus would otherwise be lost with a step that moves or goes. */
  const arrange = (next: StepDraft[], focused: number): void => {
    flushSync(() => change({ steps: next }));
    list.current?.children[Math.min(focused, next.length - 1)]?.querySelector("textarea")?.focus();
  };
  const add = (): void => {
    const key = Math.max(...steps.map((step) => step.key)) + 1;
    const unit = hasUnits(state) ? { id: `added-${key + 1}`, after: "" } : undefined;
    arrange([...steps, { key, origin: null, title: "", files: "", risk: "low", unit }], steps.length);
  };
  return (
    <Form aria-label="Edit the plan" className="flex flex-col gap-3" onSend={() => approval.mutate()}>
      <AreaField
        label="Summary"
        name="plan-summary"
        rows={2}
        value={summary}
        onChange={({ target }) => change({ summary: target.value })}
        className="input field-sizing-content resize-none"
      />
      <ol ref={list} className="card divide-y">
        {steps.map((step, place) => (
          <StepEditor
            key={step.key}
            step={step}
            place={place}
            last={steps.length - 1}
            onChange={(changed) => change({ steps: steps.with(place, { ...step, ...changed }) })}
            onMove={(by) =>
              steps[place + by] && arrange(steps.toSpliced(place, 1).toSpliced(place + by, 0, step), place + by)
            }
            onRemove={() => arrange(steps.toSpliced(place, 1), place)}
          />
        ))}
      </ol>
      <ErrorNote error={approval.error} />
      <div className="flex flex-wrap items-center gap-1.5">
        <Button className="mr-auto" disabled={steps.length >= MOST_STEPS} onClick={add}>
          <Plus />
          Add a {hasUnits(state) ? "unit" : "step"}
        </Button>
        <span className="mr-1 max-wide:hidden">
          <Keys keys="mod+enter" />
        </span>
        <Button type="submit" look="primary" busy={approval.isPending}>
          Approve this plan
        </Button>
        <Button look="quiet" onClick={discard}>
          Discard edits
        </Button>
      </div>
    </Form>
  );
}
