import { desktopPath } from "@proofloop/engine/protocol";
import { type RefObject, useEffect, useEffectEvent, useState } from "react";

const AGAIN_MS = 2000;

/** Shows the desktop in `box`, and says whether it is connected. Control is a connection of its own, and ends with it. */
export function useVnc(
  box: RefObject<HTMLElement | null>,
  { taskId, control, onLost }: { taskId: string; control: boolean; onLost(): void },
): boolean {
  const [isConnected, setConnected] = useState(false);
  const lose = useEffectEvent(onLost);
  useEffect(() => {
    const over = new AbortController();
    const { signal } = over;
    async function connect(): Promise<void> {
      const { default: RFB } = await import("@novnc/novnc");
      if (signal.aborted || !box.current) return;
      const url = `${location.origin.replace(/^http/, "ws")}${desktopPath(taskId)}${control ? "?control" : ""}`;
      // While the person only watches, the agent's screen keeps its size and is scaled to fit.
      const vnc = Object.assign(new RFB(box.current, url), {
        viewOnly: !control,
        resizeSession: control,
        scaleViewport: true,
        background: "none",
      });
      const hangUp = (): void => vnc.disconnect();
      const onConnect = (): void => {
        setConnected(true);
        if (control) vnc.focus();
      };
      const onDisconnect = (): void => {
        if (signal.aborted) return;
        signal.removeEventListener("abort", hangUp);
        setConnected(false);
        lose();
        setTimeout(connect, AGAIN_MS);
      };
      signal.addEventListener("abort", hangUp);
      vnc.addEventListener("connect", onConnect);
      vnc.addEventListener("disconnect", onDisconnect);
    }
    void connect();
    return () => {
      over.abort();
      setConnected(false);
    };
  }, [box, taskId, control]);
  return isConnected;
}
