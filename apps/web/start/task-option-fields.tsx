import type { ReactNode } from "react";
import { Field, TextField, VERBATIM } from "../ui/field.tsx";
import type { RepositoryChoice } from "./use-repository.ts";

export function TaskOptionFields({ repository }: { repository: RepositoryChoice }): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <div className="flex gap-3">
        <TextField label="Budget in tokens" name="budget_limit" placeholder="No limit" />
        <TextField label="Budget in dollars" name="max_cost" placeholder="No limit" inputMode="decimal" />
      </div>
      <Field label="On a destructive command">
        {(control) => (
          <select name="on_guard" className="input" {...control}>
            <option value="ask">Ask me</option>
            <option value="deny">Refuse it, and go on</option>
            <option value="abort">Stop the task</option>
          </select>
        )}
      </Field>
      <Field label="Routing">
        {(control) => (
          <select name="policy" className="input" {...control}>
            <option value="">As the repository or the server says</option>
            <option value="fallback">The first model that works</option>
            <option value="cheapest">The cheapest for each agent</option>
            <option value="fastest">The fastest for each agent</option>
            <option value="balanced">A balance of price and speed</option>
          </select>
        )}
      </Field>
      <Field label="On a rate limit or an outage">
        {(control) => (
          <select name="on_outage" className="input" {...control}>
            <option value="">Go on with another provider, if allowed</option>
            <option value="stay">Wait for the same model</option>
          </select>
        )}
      </Field>
      <TextField label="Setup command" placeholder="Detected from the repository" {...repository.field("setup")} />
      <Field label="Checks, one to a line">
        {(control) => (
          <textarea
            {...repository.field("checks")}
            rows={1}
            placeholder="Detected from the repository"
            className="input field-sizing-content resize-none"
            {...VERBATIM}
            {...control}
          />
        )}
      </Field>
    </div>
  );
}
