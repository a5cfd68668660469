import type { RunState } from "@proofloop/engine/core";
import { isScripted, modelName } from "@proofloop/engine/protocol";
import { Cpu, GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { repositoryName } from "../client/format.ts";
import { SandboxItem, StatusItem } from "../shell/status-item.tsx";
import { Meter } from "./agent/meter.tsx";

export function TaskStatusBar({ state }: { state: RunState }): ReactNode {
  const { options, prepared, model } = state;
  const base = prepared ? (prepared.base.branch ?? prepared.base.commit?.slice(0, 7)) : options.branch;
  return (
    <>
      <StatusItem icon={<GitBranch />} title={options.repo ?? "An empty workspace"}>
        {repositoryName(options.repo)}
        {base && ` @ ${base}`}
      </StatusItem>
      {prepared && <SandboxItem kind={prepared.sandbox} />}
      <StatusItem icon={<Cpu />} title="Model" className={isScripted(model.ref) ? "" : "max-sm:hidden"}>
        {isScripted(model.ref) ? "Scripted model" : modelName(model.ref)}
      </StatusItem>
      <Meter state={state} />
    </>
  );
}
