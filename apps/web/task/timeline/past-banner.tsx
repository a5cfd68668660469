import type { RunState } from "@proofloop/engine/core";
import { modelName } from "@proofloop/engine/protocol";
import { GitFork, History, Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { client } from "../../client/api.ts";
import { useStoredText } from "../../client/storage.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";
import { AreaField } from "../../ui/field.tsx";
import { ModelPicker } from "../../ui/model-picker.tsx";
import { goTo } from "../place.ts";

const SMALL = "h-6! text-xs";

function Fork({ state, seq }: { state: RunState; seq: number }): ReactNode {
  const router = useRouter();
  const [task, setTask] = useStoredText(`fork:${state.id}`);
  const [model, setModel] = useState(modelName(state.model.ref));
  async function fork(): Promise<void> {
    const other = model === modelName(state.model.ref) ? undefined : model || undefined;
    const { id } = await client.fork.mutate({ id: state.id, seq, task: task.trim() || undefined, model: other });
    setTask("");
    router.push(`/tasks/${id}`);
  }
  const fields = (
    <>
      <AreaField
        label="Instruction"
        hint="Leave it empty to try the same task again."
        rows={3}
        value={task}
        onChange={({ target }) => setTask(target.value)}
      />
      <ModelPicker value={model} onChange={setModel} />
    </>
  );
  return (
    <Confirm
      title="Fork from here"
      consequence="A new task starts from these files. This one goes on as it is."
      fields={fields}
      action="Start the fork"
      look="primary"
      onConfirm={fork}
    >
      <Button className={SMALL}>
        <GitFork />
        Fork
      </Button>
    </Confirm>
  );
}

function Rewind({ id, seq }: { id: string; seq: number }): ReactNode {
  return (
    <Confirm
      title="Rewind to here?"
      consequence="The work stops, the files go back to this checkpoint, and the agents forget what came after it. Later checkpoints stay in the timeline."
      action="Rewind"
      look="primary"
      onConfirm={() => client.rewind.mutate({ id, seq }).then(() => goTo({ at: null }))}
    >
      <Button className={SMALL}>
        <Undo2 />
        Rewind to here
      </Button>
    </Confirm>
  );
}

/** `state` is the run as it is now. */
export function PastBanner({ state, seq, label }: { state: RunState; seq: number; label: string }): ReactNode {
  return (
    <section
      aria-label="Checkpoint"
      className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b bg-hover py-1.5 pr-1.5 pl-3"
    >
      <p className="flex min-w-48 flex-1 basis-0 items-center gap-2">
        <History className="text-faint" />
        <span className="truncate text-muted">
          The files at: <span className="text-ink">{label}</span>
        </span>
      </p>
      <div className="flex gap-1.5">
        <Rewind id={state.id} seq={seq} />
        <Fork state={state} seq={seq} />
        <Button look="primary" className={SMALL} onClick={() => goTo({ at: null })}>
          Back to now
        </Button>
      </div>
    </section>
  );
}
