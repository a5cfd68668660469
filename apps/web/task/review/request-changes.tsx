import type { RunState } from "@proofloop/engine/core";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { useWorkbench } from "../workbench-context.ts";

export function RequestChanges(_props: { state: RunState }): ReactNode {
  return <Button onClick={useWorkbench().focusComposer}>Request changes</Button>;
}
