import { nameOfAgent, type RunState, totalTokens } from "@proofloop/engine/core";
import { modelName } from "@proofloop/engine/protocol";
import { ArrowRight } from "lucide-react";
import { Popover } from "radix-ui";
import { createContext, Fragment, type ReactNode, use } from "react";
import { capitalize, formatCost, formatTokens } from "../../client/format.ts";
import { groupBy } from "../../client/group-by.ts";
import { StatusItem } from "../../shell/status-item.tsx";
import { NO_SPENDING } from "../log/spending.ts";

const NEARLY_SPENT = 0.8;

export const SpendingContext = createContext(NO_SPENDING);

function Gauge({ share }: { share: number }): ReactNode {
  return (
    <span className="h-1 w-10 shrink-0 overflow-hidden rounded-full bg-edge">
      <span
        style={{ width: `${Math.min(100, 100 * share)}%` }}
        className={`block h-full transition-[width] ${share >= NEARLY_SPENT ? "bg-attention" : "bg-muted"}`}
      />
    </span>
  );
}

type Row = [label: string, ...figures: string[]];

function Figures({ title, rows }: { title: string; rows: Row[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <table className="w-full tabular-nums">
      <caption className="caption pb-0.5 text-left">{title}</caption>
      <tbody>
        {rows.map(([label, tokens, cost]) => (
          <tr key={label}>
            <th scope="row" className="text-left font-normal text-muted">
              {label}
            </th>
            <td className="text-right">{tokens}</td>
            {cost && <td className="w-16 text-right">{cost}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** That of the agent at work, or else of the one that began last. Null while it is the task's own. */
function otherModel(state: RunState): string | null {
  const agent = nameOfAgent(state);
  const latest = [...state.conversations.values()].sort((a, b) => b.id - a.id)[0];
  const model = ((agent && state.conversations.get(agent)) || latest)?.model;
  return model && modelName(model.ref) !== modelName(state.model.ref) ? modelName(model.ref) : null;
}

function AgentModels({ state }: { state: RunState }): ReactNode {
  const talks = [state, ...(state.swarm?.lanes.values() ?? [])].flatMap(({ conversations }) => [...conversations]);
  if (talks.length === 0) return null;
  return (
    <div>
      <p className="caption pb-0.5">Models</p>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3">
        {[...groupBy(talks, ([agent]) => agent)].map(([agent, own]) => (
          <Fragment key={agent}>
            <dt className="text-muted">{capitalize(agent)}</dt>
            <dd className="text-right wrap-anywhere">
              {[...new Set(own.map(([, { model }]) => modelName((model ?? state.model).ref)))].join(", ")}
            </dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}

function Breakdown({ state }: { state: RunState }): ReactNode {
  const { usage, cost, options } = state;
  const whole = (tokens: number): string => tokens.toLocaleString("en");
  const { budget_limit, max_cost } = options;
  const agents = [...use(SpendingContext)].map(
    ([agent, spent]): Row => [
      capitalize(agent),
      whole(spent.tokens),
      spent.cost === null ? "" : formatCost(spent.cost),
    ],
  );
  const left: Row[] = [];
  if (budget_limit) left.push(["Tokens", whole(Math.max(0, budget_limit - totalTokens(usage)))]);
  if (max_cost) left.push(["Dollars", formatCost(Math.max(0, max_cost - (cost ?? 0)))]);
  return (
    <>
      <Figures
        title="Tokens"
        rows={[
          ["Read from the cache", whole(usage.cacheRead)],
          ["Written to the cache", whole(usage.cacheWrite)],
          ["Other input", whole(usage.input)],
          ["Output", whole(usage.output)],
        ]}
      />
      <Figures title="By agent" rows={agents} />
      <AgentModels state={state} />
      <Figures title="Left of the budget" rows={left} />
      {left.length === 0 && <p className="text-xs text-faint">This task has no budget.</p>}
    </>
  );
}

/** What the task has taken so far. It moves with each reply, which is when a provider reports. */
export function Meter({ state }: { state: RunState }): ReactNode {
  const { options, usage, cost } = state;
  const { budget_limit, max_cost } = options;
  const tokens = totalTokens(usage);
  const input = tokens - usage.output;
  const shares = [budget_limit && tokens / budget_limit, max_cost && (cost ?? 0) / max_cost].filter(
    (share) => share !== undefined,
  );
  const other = otherModel(state);
  return (
    <Popover.Root>
      {other && (
        <StatusItem icon={<ArrowRight />} title="The model that routing gave the latest agent" className="text-ink">
          {other}
        </StatusItem>
      )}
      <Popover.Trigger
        title="Show the breakdown"
        className="-mx-1.5 flex min-h-5.5 items-center gap-x-3 rounded-sm px-1.5 tabular-nums hover:bg-hover hover:text-ink wide:ml-auto"
      >
        {shares.length > 0 && <Gauge share={Math.max(...shares)} />}
        <span>
          {formatTokens(tokens)}
          {budget_limit && ` of ${formatTokens(budget_limit)}`} tokens
          {input > 0 && `, ${Math.round((100 * usage.cacheRead) / input)}% cached`}
        </span>
        <span>
          {cost === null ? "Price unknown" : formatCost(cost)}
          {max_cost && ` of ${formatCost(max_cost)}`}
        </span>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Tokens and cost"
          side="top"
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className="card z-50 w-84 max-w-[calc(100vw-1rem)] space-y-3 border-edge p-3 shadow-xl outline-none"
        >
          <Breakdown state={state} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
