import { isWorkingFile, type LogLine, type SkillBuild } from "@proofloop/engine/protocol";
import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkbench } from "../task/workbench-context.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Badge } from "../ui/state.tsx";

interface GroupProps {
  title: string;
  files: { path: string; isStale?: boolean }[];
  openPath: string | null;
  startsOpen?: boolean;
}

function Group({ title, files, openPath, startsOpen = true }: GroupProps): ReactNode {
  const { open } = useWorkbench();
  if (files.length === 0) return null;
  return (
    <div>
      <Disclosure
        startsOpen={startsOpen}
        className="rounded-md px-2"
        summary={<span className="caption flex-1">{title}</span>}
      >
        <ul aria-label={title}>
          {files.map(({ path, isStale }) => (
            <li key={path}>
              <button
                type="button"
                title={path}
                aria-current={path === openPath}
                onClick={() => open(path)}
                className="flex min-h-7 w-full items-center gap-2 rounded-md pr-0.5 pl-2 text-left text-muted hover:bg-hover aria-[current=true]:bg-hover aria-[current=true]:text-ink"
              >
                <FileText className="text-faint" />
                <span className="flex-1 truncate">{path.replace(/^(context|logs)\//, "")}</span>
                {isStale && <Badge tone="waiting">Stale</Badge>}
              </button>
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}

export function FileList({
  files,
  logs,
  openPath,
}: Pick<SkillBuild, "files"> & { logs: LogLine[]; openPath: string | null }): ReactNode {
  const logFiles = [...new Set(logs.map(({ file }) => file))].map((path) => ({ path }));
  return (
    <>
      <Group title="The skill" files={files.filter(({ path }) => !isWorkingFile(path))} openPath={openPath} />
      <Group title="Working files" files={files.filter(({ path }) => isWorkingFile(path))} openPath={openPath} />
      <Group title="Logs" files={logFiles} openPath={openPath} startsOpen={false} />
    </>
  );
}
