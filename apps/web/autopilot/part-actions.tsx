import { useMutation } from "@tanstack/react-query";
import { Pause, Play, RotateCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { send } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { AreaField } from "../ui/field.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { type ProjectProps, pathOf } from "./common.tsx";

type PartProps = ProjectProps & { kind: "items" | "documents" | "schedules"; id: string };

export function Retry({ project, kind, id }: PartProps): ReactNode {
  return (
    <Confirm
      title={`Start ${id} afresh?`}
      consequence="A new task takes it up at the next tick."
      fields={kind === "items" && <AreaField label="A hint for the agent" name="note" placeholder="Optional" />}
      action="Retry"
      look="primary"
      onConfirm={(form) => send("POST", pathOf(project, `/${kind}/${id}/retry`), { note: textOf(form, "note") })}
    >
      <Button>
        <RotateCw />
        Retry
      </Button>
    </Confirm>
  );
}

export function Remove({ project, kind, id }: PartProps): ReactNode {
  return (
    <Confirm
      title={`Remove ${id}?`}
      consequence="Any work on it stops. What has been merged stays on the branch."
      action="Remove"
      onConfirm={() => send("DELETE", pathOf(project, `/${kind}/${id}`))}
    >
      <Button look="quiet" aria-label={`Remove ${id}`}>
        <Trash2 />
        Remove
      </Button>
    </Confirm>
  );
}

export function PauseButton({ project, what }: ProjectProps & { what: string }): ReactNode {
  const isPaused = project.paused.includes(what);
  const verb = isPaused ? "Resume" : "Pause";
  const deed = useMutation({ mutationFn: () => send("POST", pathOf(project, `/${verb.toLowerCase()}`), { what }) });
  return (
    <>
      <Button aria-label={`${verb} ${what}`} busy={deed.isPending} onClick={() => deed.mutate()}>
        {!deed.isPending && (isPaused ? <Play /> : <Pause />)}
        {verb}
      </Button>
      <ErrorNote error={deed.error} />
    </>
  );
}
