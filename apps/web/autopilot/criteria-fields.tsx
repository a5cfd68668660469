import type { Criterion } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { AreaField } from "../ui/field.tsx";

/** Each criterion, and a blank one for the next. */
export function CriteriaFields({ criteria }: { criteria: Criterion[] }): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="font-medium">Pass criteria</legend>
      <p className="text-xs text-faint">
        Conditions are in CEL. Empty one to remove it, or all to have the usual ones.
      </p>
      {[...[...criteria, undefined].entries()].map(([place, criterion]) => (
        <div key={place} className="flex flex-col gap-1.5 border-l-2 pl-2.5">
          <AreaField isCode label={`Condition ${place + 1}`} name={`when${place}`} defaultValue={criterion?.when} />
          <AreaField
            label={`Message if condition ${place + 1} fails`}
            name={`message${place}`}
            rows={2}
            defaultValue={criterion?.message}
          />
        </div>
      ))}
    </fieldset>
  );
}

/** Throws a sentence for the person when a condition has no message. */
export function criteriaOf(form: FormData): Criterion[] {
  const criteria: Criterion[] = [];
  for (let place = 0; form.has(`when${place}`); place++) {
    const [when, message] = [textOf(form, `when${place}`), textOf(form, `message${place}`)];
    if (!when) continue;
    if (!message) throw new Error(`Say what the agent is told when condition ${place + 1} fails.`);
    criteria.push({ when, message });
  }
  return criteria;
}
