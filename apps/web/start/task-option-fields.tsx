import type { ReactNode } from "react";
import { AreaField, SelectField, TextField, VERBATIM } from "../ui/field.tsx";
import type { RepositoryChoice } from "./use-repository.ts";

export function TaskOptionFields({ repository }: { repository: RepositoryChoice }): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <div className="flex gap-3">
        <TextField label="Budget in tokens" name="budget_limit" placeholder="No limit" />
        <TextField label="Budget in dollars" name="max_cost" placeholder="No limit" inputMode="decimal" />
      </div>
      <SelectField
        label="On a destructive command"
        name="on_guard"
        options={[
          ["ask", "Ask me"],
          ["deny", "Refuse it, and go on"],
          ["abort", "Stop the task"],
        ]}
      />
      <SelectField
        label="Routing"
        name="policy"
        options={[
          ["", "As the repository or the server says"],
          ["fallback", "The first model that works"],
          ["cheapest", "The cheapest for each agent"],
          ["fastest", "The fastest for each agent"],
          ["balanced", "A balance of price and speed"],
        ]}
      />
      <SelectField
        label="On a rate limit or an outage"
        name="on_outage"
        options={[
          ["", "Go on with another provider, if allowed"],
          ["stay", "Wait for the same model"],
        ]}
      />
      <TextField label="Setup command" placeholder="Detected from the repository" {...repository.field("setup")} />
      <AreaField
        label="Checks, one to a line"
        rows={1}
        placeholder="Detected from the repository"
        className="input field-sizing-content resize-none"
        {...repository.field("checks")}
        {...VERBATIM}
      />
    </div>
  );
}
