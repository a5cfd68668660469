import type { RunState } from "@proofloop/engine/core";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp, ListEnd, X } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../client/api.ts";
import { count } from "../../client/format.ts";
import { IconButton } from "../../ui/button.tsx";
import { ErrorNote } from "../../ui/state.tsx";

export function QueuedMessages({ state: { id, queued, ended } }: { state: RunState }): ReactNode {
  const unqueue = useMutation(api.unqueue.mutationOptions());
  if (queued.length === 0) return null;
  return (
    <section aria-label="Queued messages" className="shrink-0 space-y-1 px-3 pb-2">
      <p className="caption">{ended ? "Queued until the task goes on" : "Queued until the agent has finished"}</p>
      <ul className="card max-h-32 divide-y overflow-y-auto">
        {queued.map(({ queuedId, text, images }) => (
          <li key={queuedId} className="flex h-8 items-center gap-1 pr-1.5 pl-3">
            <ListEnd className="mr-1 text-faint" />
            <span title={text} className="min-w-0 flex-1 truncate">
              {text}
            </span>
            {images && <span className="shrink-0 text-xs text-faint">{count(images.length, "image")}</span>}
            <IconButton label="Send now" onClick={() => unqueue.mutate({ id, queuedId, send: true })}>
              <ArrowUp />
            </IconButton>
            <IconButton label="Withdraw" onClick={() => unqueue.mutate({ id, queuedId, send: false })}>
              <X />
            </IconButton>
          </li>
        ))}
      </ul>
      <ErrorNote error={unqueue.error} />
    </section>
  );
}
