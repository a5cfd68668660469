import type { ShownFile } from "@proofloop/engine/api";
import type { RunState } from "@proofloop/engine/core";
import { Binary, FileDiff, FileQuestion, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { client } from "../../client/api.ts";
import { formatBytes } from "../../client/format.ts";
import { useCommands } from "../../shell/commands.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";
import { NotLoaded, Placeholder } from "../../ui/placeholder.tsx";
import { Badge, ErrorNote } from "../../ui/state.tsx";
import { Diff } from "../review/diff.tsx";
import { useWorkbench } from "../workbench-context.ts";
import { CodeEditor } from "./code-editor.tsx";
import type { Drafts } from "./drafts.ts";
import { SaveConflict } from "./save-conflict.tsx";
import { useFile } from "./use-file.ts";
import { useSaving } from "./use-saving.ts";

interface FileEditorProps {
  state: RunState;
  path: string;
  line: number | null;
  drafts: Drafts;
  isPast: boolean;
}

function DeleteFile({ id, path, blob }: { id: string; path: string; blob: string }): ReactNode {
  return (
    <Confirm
      title={`Delete ${path}?`}
      consequence="The deletion becomes part of the change. The timeline keeps every earlier version."
      action="Delete"
      onConfirm={() => client.editFile.mutate({ id, path, expected: blob, to: { removed: true } })}
    >
      <IconButton label="Delete the file">
        <Trash2 />
      </IconButton>
    </Confirm>
  );
}

function OpenFile({
  state,
  path,
  line,
  drafts,
  isPast,
  file,
}: FileEditorProps & { file: ShownFile | null }): ReactNode {
  const { open } = useWorkbench();
  const saving = useSaving({ id: state.id, path }, file, drafts);
  const [isComparing, setComparing] = useState(false);
  const { stored } = saving;
  const [draft, isOvertaken] = isPast ? [undefined, false] : [saving.draft, saving.isOvertaken];
  const readOnly = isPast ? "It is an earlier version." : (file?.readOnly ?? null);
  useCommands([{ title: "Save the file", group: "Editor", keys: "mod+s", run: saving.save }]);

  function contents(): ReactNode {
    if (draft && isOvertaken && isComparing)
      return <Diff path={path} before={stored.text} after={draft.text} isSplit={false} />;
    if (!draft && file?.text === null) {
      return (
        <Placeholder icon={<Binary />} title="This file can't be shown">
          {formatBytes(file.size)}. {file.readOnly}
        </Placeholder>
      );
    }
    if (!draft && stored.blob === null) {
      return (
        <Placeholder icon={<FileQuestion />} title="There is no such file">
          It may have been deleted, or be one that git ignores or the deny list hides.
          {!isPast && (
            <Button className="text-ink" onClick={() => saving.type("")}>
              Create it
            </Button>
          )}
        </Placeholder>
      );
    }
    return (
      <CodeEditor
        path={path}
        text={draft?.text ?? stored.text}
        line={line}
        isReadOnly={readOnly !== null && !draft}
        onText={isPast ? () => {} : saving.type}
      />
    );
  }

  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 py-1 pr-1.5 pl-3">
        <h2 className="min-w-0 font-mono text-xs text-muted wrap-anywhere">{path}</h2>
        {draft && <Badge>{stored.blob === null ? "New, not saved" : "Not saved"}</Badge>}
        {readOnly && file?.text !== null && <span className="text-xs text-faint">Read-only. {readOnly}</span>}
        <span className="flex-1" />
        {state.files.has(path) && !state.skill && (
          <IconButton label="Show the diff" onClick={() => open(path)}>
            <FileDiff />
          </IconButton>
        )}
        {!isPast && stored.blob !== null && <DeleteFile id={state.id} path={path} blob={stored.blob} />}
        {draft && (
          <Button
            look="primary"
            className="h-6! text-xs"
            title="Ctrl or ⌘ S"
            busy={saving.isPending}
            disabled={isOvertaken}
            onClick={saving.save}
          >
            Save
          </Button>
        )}
      </div>
      {draft && isOvertaken && (
        <SaveConflict
          draft={draft}
          theirs={stored.text}
          isComparing={isComparing}
          onCompare={() => setComparing(!isComparing)}
          onSettle={(text) => {
            setComparing(false);
            saving.settle(text);
          }}
        />
      )}
      <div className="px-3 pb-1.5 empty:hidden">
        <ErrorNote error={saving.error} />
      </div>
      <div className="min-h-0 flex-1">{contents()}</div>
    </div>
  );
}

export function FileEditor(props: FileEditorProps): ReactNode {
  const { data, error, refetch } = useFile(props.state, props.path);
  if (data !== undefined) return <OpenFile {...props} file={data} />;
  return <NotLoaded what="the file" error={error} retry={refetch} />;
}
