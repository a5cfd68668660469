import type { FileFault } from "@proofloop/engine/protocol";
import { FileWarning } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "./sentence.tsx";

export type OpenFile = (path: string, place: { line?: number; edit: true }) => void;

const PLACE = "text-left font-mono text-xs wrap-anywhere";

/** A long path breaks after a slash, and not inside a name. */
export function WrappedPath({ children }: { children: string }): ReactNode {
  return [...children.split(/(?<=\/)/).entries()].flatMap(([place, part]) => [part, <wbr key={place} />]);
}

/** Files that were passed over. An absolute path is on the server, where the editor does not reach. */
export function Faults({ faults, open }: { faults: FileFault[]; open?: OpenFile }): ReactNode {
  return (
    <ul className="space-y-2 text-muted empty:hidden">
      {[...faults.entries()].map(([key, { path, line, message }]) => {
        const place = <WrappedPath>{line === null ? path : `${path}:${line}`}</WrappedPath>;
        return (
          <li key={key} className="flex gap-2">
            <FileWarning role="img" aria-label="Passed over" className="mt-0.5 text-waiting" />
            <div className="flex min-w-0 flex-col items-start gap-0.5">
              {open && !path.startsWith("/") ? (
                <button
                  type="button"
                  className={`link ${PLACE}`}
                  onClick={() => open(path, { line: line ?? undefined, edit: true })}
                >
                  {place}
                </button>
              ) : (
                <span className={PLACE}>{place}</span>
              )}
              <Sentence>{message}</Sentence>
            </div>
          </li>
        );
      })}
    </ul>
  );
}
