import { type ComponentProps, type ReactNode, useId } from "react";
import { isEnter } from "../client/keyboard.ts";

/** For paths, commands and names, which a phone must not correct. */
export const VERBATIM = { autoComplete: "off", autoCapitalize: "off", autoCorrect: "off", spellCheck: false };

interface Labelled {
  label: string;
  hint?: ReactNode;
}

type FieldProps = Labelled & { children(control: { id: string; "aria-describedby"?: string }): ReactNode };

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <label htmlFor={id} className="text-xs font-medium text-muted">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-xs text-faint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, className = "", ...rest }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input className={`input ${className}`} {...VERBATIM} {...control} {...rest} />}
    </Field>
  );
}

type AreaProps = ComponentProps<"textarea"> & Labelled & { isCode?: boolean };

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

/** `children` are its label. */
export function CheckField({ children, ...rest }: ComponentProps<"input">): ReactNode {
  return (
    <label className="flex gap-2">
      <input type="checkbox" className="mt-0.75 size-3.5 shrink-0 accent-ink" {...rest} />
      {children}
    </label>
  );
}

export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex gap-2.5 max-sm:flex-col">{children}</div>;
}

/** The browser never submits it, so no field can end up in a URL. Nor does the Enter that ends a composition. */
export function Form({ onSend, ...rest }: ComponentProps<"form"> & { onSend(values: FormData): void }): ReactNode {
  return (
    <form
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        onSend(new FormData(event.currentTarget));
      }}
      onKeyDown={(event) => {
        if (isEnter(event) && (event.ctrlKey || event.metaKey)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        } else if (event.key === "Enter" && !isEnter(event) && event.target instanceof HTMLInputElement) {
          event.preventDefault();
        }
      }}
      {...rest}
    />
  );
}
