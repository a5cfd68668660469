import { type RunState, totalTokens } from "@proofloop/engine/core";
import { modelName } from "@proofloop/engine/protocol";
import { Cpu, GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { count, formatCost, formatTokens, repositoryName } from "../client/format.ts";
import { SandboxItem, StatusItem } from "../shell/status-item.tsx";

export function TaskStatusBar({ state }: { state: RunState }): ReactNode {
  const { options, prepared, usage, cost, model } = state;
  const base = prepared ? (prepared.base.branch ?? prepared.base.commit?.slice(0, 7)) : options.branch;
  const tokens = totalTokens(usage);
  const input = tokens - usage.output;
  return (
    <>
      <StatusItem icon={<GitBranch />} title={options.repo ?? "An empty workspace"}>
        {repositoryName(options.repo)}
        {base && ` @ ${base}`}
      </StatusItem>
      {prepared && <SandboxItem kind={prepared.sandbox} />}
      <StatusItem icon={<Cpu />} title="Model">
        {model.ref.provider === "tour" ? "Scripted model" : modelName(model.ref)}
      </StatusItem>
      <StatusItem title={`${count(input, "token")} in, ${count(usage.output, "token")} out`} className="wide:ml-auto">
        {formatTokens(tokens)}
        {options.budget_limit && ` of ${formatTokens(options.budget_limit)}`} tokens
        {input > 0 && `, ${Math.round((100 * usage.cacheRead) / input)}% cached`}
      </StatusItem>
      <StatusItem title="Cost so far">
        {cost === null ? "Price unknown" : formatCost(cost)}
        {options.max_cost && ` of ${formatCost(options.max_cost)}`}
      </StatusItem>
    </>
  );
}
