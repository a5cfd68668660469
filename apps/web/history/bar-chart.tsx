import { type ReactNode, useState } from "react";

interface Bar {
  label: string;
  /** The bar in words. */
  text: string;
  /** From the bottom up. */
  parts: { amount: number; className: string }[];
}

interface BarChartProps {
  title: string;
  /** Stands beside the title while no bar is pointed at. */
  summary: ReactNode;
  bars: Bar[];
  format(amount: number): string;
}

const totalOf = ({ parts }: Bar): number => parts.reduce((sum, { amount }) => sum + amount, 0);

/** For the keyboard and for a screen reader it is a slider, whose value is one bar in words. */
export function BarChart({ title, summary, bars, format }: BarChartProps): ReactNode {
  const [place, setPlace] = useState<number | null>(null);
  const highest = Math.max(...bars.map(totalOf));
  const current = Math.min(place ?? bars.length, bars.length - 1);
  const reading = `${bars[current]?.label}: ${bars[current]?.text}`;
  return (
    <figure className="flex min-w-0 flex-col justify-between gap-2 px-2 py-2.5 text-xs tabular-nums wide:px-3">
      <figcaption className="flex gap-3 max-wide:min-h-9">
        <span className="font-medium">{title}</span>
        <span className="flex flex-wrap content-start gap-x-3 text-muted">{place === null ? summary : reading}</span>
      </figcaption>
      <div className="relative rounded-xs outline-offset-4 outline-running has-focus-visible:outline-2">
        <input
          type="range"
          aria-label={`${title} over time`}
          aria-valuetext={reading}
          className="sr-only"
          max={bars.length - 1}
          value={current}
          onChange={(event) => setPlace(event.target.valueAsNumber)}
          onFocus={() => setPlace(current)}
          onBlur={() => setPlace(null)}
        />
        <div aria-hidden="true" className="grid grid-cols-[1fr_auto] gap-x-2 gap-y-1 text-[11px] text-faint">
          <div
            className="flex h-16 border-y border-b-edge [border-top-style:dashed]"
            onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPlace(null)}
          >
            {bars.map((bar, at) => (
              <div
                key={bar.label}
                className={`flex min-w-0 flex-1 flex-col-reverse items-center ${at === place ? "bg-hover" : ""}`}
                onPointerEnter={() => setPlace(at)}
              >
                {bar.parts.map(
                  ({ amount, className }) =>
                    amount > 0 && (
                      <div
                        key={className}
                        className={`min-h-px w-2/3 max-w-8 ${className}`}
                        style={{ height: `${(amount / highest) * 100}%` }}
                      />
                    ),
                )}
              </div>
            ))}
          </div>
          <span className="-mt-1 min-w-8 leading-none">{highest > 0 && format(highest)}</span>
          <div className="flex justify-between leading-none">
            <span>{bars[0]?.label}</span>
            <span>{bars.length > 1 && bars.at(-1)?.label}</span>
          </div>
        </div>
      </div>
    </figure>
  );
}
