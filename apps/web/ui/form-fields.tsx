import type { Limit } from "@proofloop/engine/protocol";
import { type ComponentProps, type ReactNode, useState } from "react";
import { limitsOf } from "../client/form-values.ts";
import { Field, TextField, VERBATIM } from "./field.tsx";
import { ModelPicker } from "./model-picker.tsx";

type AreaProps = ComponentProps<"textarea"> & { label: string; hint?: string; isCode?: boolean };

export function AreaField({ label, hint, isCode = false, ...rest }: AreaProps): ReactNode {
  const look = isCode
    ? { ...VERBATIM, rows: 2, className: "input font-mono text-xs" }
    : { rows: 4, className: "input" };
  return (
    <Field label={label} hint={hint}>
      {(control) => <textarea {...look} {...control} {...rest} />}
    </Field>
  );
}

type SelectProps = ComponentProps<"select"> & { label: string; options: [value: string, label: string][] };

export function SelectField({ label, options, ...rest }: SelectProps): ReactNode {
  return (
    <Field label={label}>
      {(control) => (
        <select className="input" {...control} {...rest}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function ModelField({ model, fallback }: { model?: string | null; fallback?: string | null }): ReactNode {
  const [value, setValue] = useState(model ?? "");
  return (
    <div className="flex flex-col gap-1">
      <span className="text-xs font-medium text-muted">Model</span>
      <ModelPicker value={value} onChange={setValue} fallback={fallback ?? undefined} />
      <input type="hidden" name="model" value={value} />
    </div>
  );
}

export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex gap-2.5 max-sm:flex-col">{children}</div>;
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
