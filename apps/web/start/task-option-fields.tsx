import type { ReactNode } from "react";
import { Field, TextField, VERBATIM } from "../ui/field.tsx";

export function TaskOptionFields({ defaultModel }: { defaultModel: string | null }): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <TextField label="Model" name="model" placeholder={defaultModel ?? "provider/model"} />
      <div className="flex gap-3">
        <TextField label="Budget in tokens" name="budget_limit" placeholder="No limit" />
        <TextField label="Budget in dollars" name="max_cost" placeholder="No limit" inputMode="decimal" />
      </div>
      <TextField label="Setup command" name="setup" placeholder="Detected from the repository" />
      <Field label="Checks, one to a line">
        {(control) => (
          <textarea
            name="checks"
            rows={1}
            placeholder="Detected from the repository"
            className="input field-sizing-content resize-none"
            {...VERBATIM}
            {...control}
          />
        )}
      </Field>
      <Field label="On a destructive command">
        {(control) => (
          <select name="on_guard" className="input" {...control}>
            <option value="ask">Ask me</option>
            <option value="deny">Refuse it, and go on</option>
            <option value="abort">Stop the task</option>
          </select>
        )}
      </Field>
      <label className="flex h-8 items-center gap-2 self-end">
        <input type="checkbox" name="uncommitted" className="size-3.5 accent-ink" />
        Include uncommitted work
      </label>
    </div>
  );
}
