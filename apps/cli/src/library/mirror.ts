import { type Board, changeBoard, changesBetween, openBoard, progressOf } from "@proofloop/engine/core";
import type { AgentChanges, AgentState, LoopChange, LoopProgress } from "@proofloop/engine/protocol";
import type { ChangeEvent } from "./library.d.ts";

/** The engine's board as this process last saw it. The engine's own functions work out each change. */
export interface Mirror {
  readonly progress: LoopProgress;
  /** Takes what a running loop has reported. */
  hear(news: AgentChanges): void;
  become(progress: LoopProgress): void;
  /** Adds an agent, or gives it another model. */
  seat(agent: { name: string; model?: string }): void;
  /** Throws a `Problem` for one that does not fit. */
  change(change: LoopChange): void;
}

function boardOf(progress: LoopProgress, more: { name: string; model?: string }[] = []): Board {
  const seats = Object.values(progress.agents).map(({ name, model }) => ({ name, model: model ?? undefined }));
  return openBoard([...seats, ...more], { progress });
}

export function createMirror(onChange: (event: ChangeEvent) => void): Mirror {
  let progress: LoopProgress = { agents: {}, queue: [], handOffs: 0 };

  function tell({ changes, agents }: AgentChanges): void {
    for (const change of changes) onChange(structuredClone({ ...change, state: agents[change.source] as AgentState }));
  }

  function become(next: LoopProgress): void {
    const news = changesBetween(boardOf(progress), boardOf(next));
    progress = { agents: next.agents, queue: next.queue, handOffs: next.handOffs };
    tell(news);
  }

  return {
    get progress() {
      return progress;
    },
    become,
    hear(news) {
      const next = { ...progress, agents: { ...progress.agents, ...news.agents } };
      // A task opens by adding every agent, which is no news of those that are known here.
      if (news.changes.some(({ kind, type }) => kind === "agent" && type === "added")) return become(next);
      progress = next;
      tell(news);
    },
    seat({ name, model = progress.agents[name]?.model ?? undefined }) {
      become(progressOf(boardOf(progress, [{ name, model }])));
    },
    change: (change) => become(progressOf(changeBoard(boardOf(progress), change))),
  };
}
