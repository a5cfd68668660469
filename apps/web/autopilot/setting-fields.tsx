import type { Limit } from "@proofloop/engine/protocol";
import { type ReactNode, useState } from "react";
import { limitsOf } from "../client/form-values.ts";
import { Button } from "../ui/button.tsx";
import { FieldRow, TextField } from "../ui/field.tsx";
import { ModelPicker } from "../ui/model-picker.tsx";

export function ModelField({ model, fallback }: { model?: string | null; fallback?: string | null }): ReactNode {
  const [value, setValue] = useState(model ?? "");
  return (
    <div className="flex flex-col gap-1">
      <span className="text-xs font-medium text-muted">Model</span>
      <div className="flex items-center gap-2">
        <ModelPicker value={value} onChange={setValue} fallback={fallback ?? undefined} />
        {value && (
          <Button look="quiet" onClick={() => setValue("")}>
            Reset
          </Button>
        )}
      </div>
      <input type="hidden" name="model" value={value} />
    </div>
  );
}

export function LimitFields({ period, limit }: { period: "day" | "month"; limit?: Limit }): ReactNode {
  return (
    <FieldRow>
      <TextField
        label={`Tokens a ${period}`}
        name={`${period}budget_limit`}
        placeholder="No limit"
        defaultValue={limit?.tokens}
      />
      <TextField
        label={`Dollars a ${period}`}
        name={`${period}max_cost`}
        placeholder="No limit"
        defaultValue={limit?.cost}
      />
    </FieldRow>
  );
}

export function limitOf(form: FormData, period: "day" | "month"): Limit {
  const { budget_limit: tokens, max_cost: cost } = limitsOf(form, period);
  return { tokens, cost };
}
