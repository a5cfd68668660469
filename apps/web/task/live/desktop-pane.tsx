import type { RunState } from "@proofloop/engine/core";
import { Hand } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useCommands } from "../../shell/commands.ts";
import { Button } from "../../ui/button.tsx";
import { Keys } from "../../ui/keys.tsx";
import { Starter } from "./starter.tsx";
import { useLive } from "./use-live.ts";
import { useVnc } from "./use-vnc.ts";

const HAND_BACK = "ctrl+`";

/** Outside React, because a change of layout makes the screen anew, which renders before the old one is gone. */
let controlledTask: string | null = null;

function useControl(taskId: string): [boolean, (control: boolean) => void] {
  const [control, setControl] = useState(controlledTask === taskId);
  useEffect(() => {
    if (!control) return;
    controlledTask = taskId;
    return () => {
      controlledTask = null;
    };
  }, [control, taskId]);
  return [control, setControl];
}

function Screen({ taskId }: { taskId: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);
  const [control, setControl] = useControl(taskId);
  const isConnected = useVnc(box, { taskId, control, onLost: () => setControl(false) });
  const handBack = (): void => {
    setControl(false);
    toggle.current?.focus();
  };
  useCommands(control ? [{ title: "Hand the desktop back", group: "Task", keys: HAND_BACK, run: handBack }] : []);
  const standing = control ? "You have control, and the agent waits for it." : "You are watching.";
  return (
    <section aria-label="Desktop" className="flex h-full flex-col">
      <div className="flex items-center gap-2 border-b p-1.5 pl-3">
        <p role="status" className={`min-w-0 flex-1 ${control ? "text-waiting" : "text-muted"}`}>
          {isConnected ? standing : "Connecting…"}
        </p>
        {control && <Keys keys={HAND_BACK} />}
        <Button ref={toggle} look={control ? "primary" : "plain"} onClick={() => setControl(!control)}>
          <Hand />
          {control ? "Hand back" : "Take control"}
        </Button>
      </div>
      <div ref={box} data-takes-keys={control || undefined} className="min-h-0 flex-1 overflow-hidden bg-panel" />
    </section>
  );
}

export function DesktopPane({ state }: { state: RunState }): ReactNode {
  const live = useLive(state, { isWatching: true });
  if (!live) return null;
  if (live.hasDesktop) return <Screen taskId={state.id} />;
  return (
    <Starter
      title="The desktop is not running"
      action={{ label: "Start the desktop", path: `/agent/task/${state.id}/desktop` }}
    >
      It starts in the task's sandbox when an agent first needs a screen or a browser. You can watch it here, and take
      control.
    </Starter>
  );
}
