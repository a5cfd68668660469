import { type LogLine, WORKING_FILES } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { send } from "../client/rest.ts";
import { CodeEditor } from "../task/editor/code-editor.tsx";
import { useDrafts } from "../task/editor/drafts.ts";
import { FileEditor } from "../task/editor/file-editor.tsx";
import { useFile } from "../task/editor/use-file.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { AboutFields, aboutOf } from "./about-fields.tsx";
import { type BuildProps, buildPath } from "./use-build.ts";

function ReadOnly({ path, text, children }: { path: string; text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 py-1 pr-1.5 pl-3">
        <h2 className="min-w-0 font-mono text-xs text-muted wrap-anywhere">{path}</h2>
        <span className="flex-1 text-xs text-faint">The engine writes this file.</span>
        {children}
      </div>
      <div className="min-h-0 flex-1">
        <CodeEditor path={path} text={text} line={null} isReadOnly onText={() => {}} />
      </div>
    </div>
  );
}

function UserContext({ state, build }: BuildProps): ReactNode {
  const { data } = useFile(state, WORKING_FILES.about);
  return (
    <ReadOnly path={WORKING_FILES.about} text={data?.text ?? ""}>
      <Confirm
        title="Your context"
        consequence="Each step from now on starts from this. Go back to a step to have it done again."
        fields={<AboutFields about={build.about} text={state.options.task} />}
        action="Save"
        look="primary"
        onConfirm={(form) => send("PATCH", buildPath(state), { ...aboutOf(form), text: textOf(form, "text") })}
      >
        <Button>Change</Button>
      </Confirm>
    </ReadOnly>
  );
}

export function FileView({ state, build, path, logs }: BuildProps & { path: string; logs: LogLine[] }): ReactNode {
  const drafts = useDrafts(state.id);
  if (path === WORKING_FILES.about) return <UserContext state={state} build={build} />;
  const lines = logs.flatMap(({ file, line }) => (file === path ? line : []));
  if (lines.length > 0) return <ReadOnly path={path} text={lines.join("\n")} />;
  return <FileEditor state={state} path={path} line={null} drafts={drafts} isPast={false} />;
}
