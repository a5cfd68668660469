import type { CommandSource } from "@proofloop/engine/protocol";
import { createContext, use } from "react";
import type { LiveView, SwarmPlace } from "./place.ts";

/** What one pane may ask of another. The functions never change, so using them renders nothing again. */
export interface WorkbenchActions {
  /** Opens a changed file's diff, or any other file in the editor. Null opens the task and its plan. */
  open(path: string | null, place?: { line?: number; edit?: boolean }): void;
  /** Shows what the agent's commands, or a run of the proof, printed. */
  showOutput(source: CommandSource): void;
  /** Shows the swarm view, on a lane if one is named. */
  showSwarm(place?: Partial<SwarmPlace>): void;
  /** Shows the team view, on a member if one is named. */
  showTeam(agent?: string): void;
  showLive(view: LiveView): void;
  focusComposer(): void;
}

export const WorkbenchContext = createContext<WorkbenchActions | null>(null);

export function useWorkbench(): WorkbenchActions {
  const actions = use(WorkbenchContext);
  if (!actions) throw new Error("This component belongs inside the workbench.");
  return actions;
}
