import { createContext, use } from "react";

/** What one pane may ask of another. The functions never change, so using them renders nothing again. */
export interface WorkbenchActions {
  /** Null opens the task and its plan. */
  open(path: string | null): void;
  focusComposer(): void;
}

export const WorkbenchContext = createContext<WorkbenchActions | null>(null);

export function useWorkbench(): WorkbenchActions {
  const actions = use(WorkbenchContext);
  if (!actions) throw new Error("This component belongs inside the workbench.");
  return actions;
}
