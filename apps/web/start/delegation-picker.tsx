import { Delegation } from "@proofloop/engine/protocol";
import { type KeyboardEvent, type ReactNode, useId } from "react";
import { Keys } from "../ui/keys.tsx";
import { Segmented } from "../ui/segmented.tsx";

const DELEGATIONS: Record<Delegation, { label: string; hint: string }> = {
  ask: { label: "Ask", hint: "You approve the plan and the team first." },
  auto: { label: "Auto", hint: "The team starts without asking." },
  manual: { label: "Manual", hint: "One agent does all of it." },
};

/** Goes where Tab would have gone, or to the button that sends the form when nothing follows. */
function leave(group: HTMLElement): void {
  const controls = [...(group.closest("form")?.querySelectorAll<HTMLElement>("input, select, textarea, button") ?? [])];
  const following = controls.slice(controls.findLastIndex((control) => group.contains(control)) + 1);
  const next = following.find(({ offsetParent }) => offsetParent !== null);
  (next ?? controls.find((control) => control.matches("[type=submit]")))?.focus();
}

export function DelegationPicker({
  value,
  onChange,
}: {
  value: Delegation;
  onChange(next: Delegation): void;
}): ReactNode {
  const hintId = useId();
  function cycle(group: HTMLElement): void {
    const radios = group.querySelectorAll("input");
    const next = radios[(Delegation.options.indexOf(value) + 1) % radios.length];
    onChange(Delegation.parse(next?.value));
    next?.focus();
  }
  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    const { key, shiftKey, ctrlKey, metaKey, altKey, currentTarget } = event;
    if (shiftKey || ctrlKey || metaKey || altKey || !["Tab", "Enter", "Escape"].includes(key)) return;
    event.preventDefault();
    if (key === "Tab") cycle(currentTarget);
    else leave(currentTarget);
  }
  return (
    <div className="group flex flex-wrap items-center gap-2 border-t p-2">
      <Segmented
        aria-label="Delegation"
        aria-describedby={hintId}
        name="delegation"
        choices={DELEGATIONS}
        value={value}
        onChange={onChange}
        onKeyDown={onKeyDown}
      />
      {value === "manual" ? (
        <label className="flex h-6 flex-1 items-center gap-1.5 text-xs text-muted hover:text-ink">
          <input type="checkbox" name="plan_waits" defaultChecked className="size-3.5 shrink-0 accent-ink" />
          Ask me before the one agent starts
        </label>
      ) : (
        <span className="min-w-0 flex-1 text-xs text-faint">{DELEGATIONS[value].hint}</span>
      )}
      <span
        id={hintId}
        className="flex items-center gap-1.5 pr-1 text-xs text-faint max-sm:not-group-has-focus-visible:sr-only"
      >
        <Keys keys="tab" /> cycles, <Keys keys="enter" /> or <Keys keys="escape" /> moves on
      </span>
    </div>
  );
}
