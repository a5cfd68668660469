import type { ProjectView, Rate, Spending } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { formatCost, formatTokens } from "../client/format.ts";
import { formatAmount, type ProjectProps } from "./common.tsx";

const RATES: Record<keyof ProjectView["rates"], { label: string; side: "over" | "under"; aim: number }> = {
  unaided: { label: "Verified without help", side: "over", aim: 70 },
  neededPerson: { label: "Needed a person", side: "under", aim: 10 },
  claimsRefuted: { label: "Claims refuted", side: "under", aim: 5 },
  ticksOnTime: { label: "Ticks on time", side: "over", aim: 99 },
};

function RateFigure({ name, rate: { count, of } }: { name: keyof typeof RATES; rate: Rate }): ReactNode {
  const { label, side, aim } = RATES[name];
  const percent = (100 * count) / of;
  const isMet = side === "over" ? percent > aim : percent < aim;
  return (
    <div>
      <p className="caption">{label}</p>
      <p className={`text-lg font-semibold ${of === 0 ? "text-faint" : isMet ? "text-good" : "text-waiting"}`}>
        {of === 0 ? "None yet" : `${Number(percent.toFixed(1))}%`}
      </p>
      <p className="text-xs text-faint">
        {count} of {of} · aim {side} {aim}%
      </p>
    </div>
  );
}

export function SpendingBar({ label, spending: { spent, limit } }: { label: string; spending: Spending }): ReactNode {
  const shares = [limit.tokens && spent.tokens / limit.tokens, limit.cost && spent.cost / limit.cost];
  const share = Math.min(1, Math.max(...shares.map((each) => each ?? 0)));
  const limits = [limit.tokens && `${formatTokens(limit.tokens)} tokens`, limit.cost && formatCost(limit.cost)].filter(
    Boolean,
  );
  return (
    <div className="space-y-0.5 tabular-nums">
      <p className="caption">{label}</p>
      <p className="font-medium">{formatAmount(spent)}</p>
      <div className="h-1 rounded-full bg-hover">
        <div
          className={`h-full rounded-full ${share < 0.9 ? "bg-running" : "bg-attention"}`}
          style={{ width: `${share * 100}%` }}
        />
      </div>
      <p className="text-xs text-faint">{limits.length > 0 ? `of ${limits.join(" or ")}` : "No budget"}</p>
    </div>
  );
}

export function Figures({ project: { rates, spending } }: ProjectProps): ReactNode {
  return (
    <section
      aria-label="Rates and spending"
      className="grid grid-cols-2 gap-x-6 gap-y-3 tabular-nums sm:grid-cols-3 wide:grid-cols-6"
    >
      {(Object.keys(RATES) as (keyof typeof RATES)[]).map((name) => (
        <RateFigure key={name} name={name} rate={rates[name]} />
      ))}
      <SpendingBar label="Spent today" spending={spending.daily} />
      <SpendingBar label="Spent this month" spending={spending.monthly} />
    </section>
  );
}
