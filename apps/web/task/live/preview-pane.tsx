import { previewOf, type RunState } from "@proofloop/engine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ExternalLink, RotateCw } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { z } from "zod";
import { textOf } from "../../client/form-values.ts";
import { send } from "../../client/rest.ts";
import { IconButton } from "../../ui/button.tsx";
import { Form } from "../../ui/field.tsx";
import { ErrorNote } from "../../ui/state.tsx";
import { Starter } from "./starter.tsx";
import { useLive } from "./use-live.ts";

const Link = z.object({ url: z.string() });
/** It keeps its own origin, which is not the IDE's, and may not take the IDE's tab elsewhere. */
const ALLOWED = "allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads";

function Served({ taskId, ports, usual }: { taskId: string; ports: number[]; usual?: number }): ReactNode {
  const [chosen, setChosen] = useState(usual);
  const [{ path, loads }, setPage] = useState({ path: "/", loads: 0 });
  const port = ports.find((each) => each === chosen) ?? ports[0];
  const link = async (): Promise<string> =>
    Link.parse(await send("POST", `/agent/task/${taskId}/preview/link`, { port, path })).url;
  // A link soon expires, so each load has its own. A new one for the same load would reload the page.
  const frame = useQuery({
    queryKey: ["preview", useId(), port, path, loads],
    queryFn: link,
    staleTime: "static",
    gcTime: 0,
  });
  const apart = useMutation({ mutationFn: link, onSuccess: (url) => void open(url, "_blank", "noopener") });
  const load = (form: FormData): void =>
    setPage({ path: (textOf(form, "path") ?? "").replace(/^\/*/, "/"), loads: loads + 1 });
  const error = frame.error ?? apart.error;
  return (
    <section aria-label="Preview" className="flex h-full flex-col">
      <Form onSend={load} className="flex items-center gap-1.5 border-b p-1.5">
        <IconButton label="Load the page again" type="submit">
          <RotateCw />
        </IconButton>
        <select
          aria-label="Port"
          value={port}
          onChange={({ target }) => setChosen(Number(target.value))}
          className="input w-auto! font-mono text-xs"
        >
          {ports.map((each) => (
            <option key={each} value={each}>
              localhost:{each}
            </option>
          ))}
        </select>
        <input
          aria-label="Path"
          name="path"
          defaultValue={path}
          autoComplete="off"
          spellCheck={false}
          className="input min-w-0 flex-1 font-mono text-xs"
        />
        <IconButton label="Open in a tab of its own" onClick={() => apart.mutate()}>
          <ExternalLink />
        </IconButton>
      </Form>
      {error && (
        <div className="p-4">
          <ErrorNote error={error} />
        </div>
      )}
      {frame.data && (
        <iframe
          key={frame.data}
          title="The project's page"
          src={frame.data}
          sandbox={ALLOWED}
          className="min-h-0 w-full flex-1 bg-white"
        />
      )}
    </section>
  );
}

export function PreviewPane({ state }: { state: RunState }): ReactNode {
  const live = useLive(state, { isWatching: true });
  const { command, port } = previewOf(state);
  if (!live) return null;
  if (live.ports.length > 0) return <Served taskId={state.id} ports={live.ports} usual={port} />;
  const way = command
    ? `This one starts with \`${command}\`.`
    : "Start one in a shell, or name it as `preview.command` in `.proofloop/config.yaml`.";
  return (
    <Starter
      title="No server is running"
      action={command ? { label: "Start the server", path: `/agent/task/${state.id}/preview` } : null}
    >
      {`Any server that listens in the task's sandbox appears here. ${way}`}
    </Starter>
  );
}
