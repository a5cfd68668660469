import type { RunEvent } from "@proofloop/engine/protocol";
import { useEffect, useReducer, useRef, useState } from "react";
import { client, refreshOverview } from "../../client/api.ts";
import { useIsVisible } from "../../client/browser.ts";
import { foldView, type RunView } from "./run-view.ts";

const RECONNECT_MS = 2000;
const HIDDEN_REFRESH_MS = 5000;

type Connection = "connecting" | "live" | "offline" | "not_found";

interface Followed {
  view: RunView | null;
  /** False until the whole log has been read once, so that the page does not replay the task's past. */
  isLoaded: boolean;
}

function receive(followed: Followed, batch: { events: RunEvent[]; caughtUp: boolean }): Followed {
  return { view: foldView(followed.view, batch.events), isLoaded: followed.isLoaded || batch.caughtUp };
}

/**
 * Follows a run's log. A browser allows six connections to a host, so a hidden tab gives its own back, and only looks in
 * now and then, for its title to say when the task needs the person.
 */
export function useRun(id: string): { view: RunView | null; connection: Connection } {
  const [{ view, isLoaded }, onBatch] = useReducer(receive, { view: null, isLoaded: false });
  const [connection, setConnection] = useState<Connection>("connecting");
  const lastEventId = useRef("0");
  const isVisible = useIsVisible();

  useEffect(() => {
    let subscription: { unsubscribe(): void } | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = (): void => {
      subscription?.unsubscribe();
      clearTimeout(timer);
    };
    const lose = (): void => {
      setConnection("offline");
      clearTimeout(timer);
      timer = setTimeout(connect, RECONNECT_MS);
    };
    const connect = (): void => {
      stop();
      subscription = client.log.subscribe(
        { id, lastEventId: lastEventId.current },
        {
          onStarted: () => setConnection("live"),
          onData({ id: eventId, data }) {
            lastEventId.current = eventId;
            onBatch(data);
            if (isVisible || !data.caughtUp) return;
            stop();
            timer = setTimeout(connect, HIDDEN_REFRESH_MS);
          },
          onConnectionStateChange({ error }) {
            if (error) setConnection("offline");
          },
          onError(error) {
            if (error.data?.code === "NOT_FOUND") return setConnection("not_found");
            // A stream's HTTP status can't be read, so a plain request finds out whether the sign-in has lapsed.
            void refreshOverview();
            lose();
          },
          onComplete: lose,
        },
      );
    };
    connect();
    const listening = new AbortController();
    for (const change of ["online", "offline"]) addEventListener(change, connect, { signal: listening.signal });
    return () => {
      listening.abort();
      stop();
    };
  }, [id, isVisible]);

  return { view: isLoaded ? view : null, connection };
}
