import type { ReactNode } from "react";
import { APPROACHES, type Approach } from "./task-request.ts";

export function ApproachPicker({
  value,
  onChange,
}: {
  value: Approach;
  onChange(approach: Approach): void;
}): ReactNode {
  return (
    <div role="radiogroup" aria-label="Approach" className="flex rounded-md bg-hover p-0.5">
      {(Object.keys(APPROACHES) as Approach[]).map((approach) => (
        <label
          key={approach}
          title={APPROACHES[approach].hint}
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
