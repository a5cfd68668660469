import type { ReactNode } from "react";
import { VERBATIM } from "./field.tsx";

interface ModelPickerProps {
  /** As `provider/model`, or empty for the default. */
  value: string;
  onChange(model: string): void;
}

export function ModelPicker({ value, onChange }: ModelPickerProps): ReactNode {
  return (
    <input
      aria-label="Model"
      className="input"
      value={value}
      onChange={(event) => onChange(event.target.value)}
      {...VERBATIM}
    />
  );
}
