import type { AgentState } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { baseName, count } from "../../client/format.ts";
import { reveal } from "../../ui/reveal.ts";
import { Mark } from "../../ui/state.tsx";
import { MEMBER_STATUSES, type MemberStatus } from "./member-status.tsx";

const FRAMES: Record<MemberStatus, string> = {
  working: "border-running/55 bg-raised",
  blocked: "border-attention bg-attention/10",
  stopped: "border-edge bg-canvas",
  queued: "border-dashed border-edge bg-canvas",
  signed_off: "border-good/55 bg-raised",
  idle: "border-edge bg-raised",
};

/** Before its first turn, a member has only what its team asks for, which may be a class such as `thinking`. */
function modelLabel(model: string | null): string {
  if (model === null) return "The task's model";
  return model.includes("/") ? baseName(model) : `The ${model} model`;
}

interface MemberNodeProps {
  seat: Pick<AgentState, "name" | "model" | "turns">;
  status: MemberStatus;
  isChosen: boolean;
  onChoose(): void;
}

export function MemberNode({ seat: { name, model, turns }, status, isChosen, onChoose }: MemberNodeProps): ReactNode {
  return (
    <button
      ref={isChosen ? reveal : undefined}
      type="button"
      title={[name, model ?? []].flat().join("\n")}
      aria-pressed={isChosen}
      onClick={onChoose}
      className={`${FRAMES[status]} flex w-full scroll-m-3 flex-col rounded-lg border px-2.5 py-2 text-left ring-ink transition-colors hover:bg-hover aria-pressed:border-solid aria-pressed:border-ink aria-pressed:ring-1`}
    >
      <span className="w-full truncate font-medium">{name}</span>
      <span className="w-full truncate text-xs text-muted">{modelLabel(model)}</span>
      <span className="mt-1.5 flex w-full items-center justify-between gap-1.5">
        <Mark look={MEMBER_STATUSES[status]} />
        <span className="truncate text-xs text-muted tabular-nums">{count(turns, "turn")}</span>
      </span>
    </button>
  );
}
