import type { ComponentProps, ReactNode } from "react";

type SegmentedProps<Value extends string> = Omit<ComponentProps<"div">, "onChange"> & {
  name: string;
  choices: Record<Value, { label: string; hint: string }>;
  value: Value;
  onChange(value: Value): void;
};

/** A few choices in a row, as radio buttons. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  const { name, choices, value, onChange, className = "", ...rest } = props;
  return (
    <div role="radiogroup" className={`flex rounded-md bg-hover p-0.5 ${className}`} {...rest}>
      {(Object.keys(choices) as Value[]).map((choice) => (
        <label
          key={choice}
          title={choices[choice].hint}
          className="relative flex h-6 items-center rounded-[5px] px-2.5 font-medium whitespace-nowrap text-muted outline-running has-checked:bg-canvas has-checked:text-ink has-checked:shadow-xs has-focus-visible:outline-2 max-wide:h-7 max-sm:px-2"
        >
          <input
            type="radio"
            name={name}
            value={choice}
            className="absolute inset-0 cursor-pointer appearance-none outline-none"
            checked={value === choice}
            onChange={() => onChange(choice)}
          />
          {choices[choice].label}
        </label>
      ))}
    </div>
  );
}
