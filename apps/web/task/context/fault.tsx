import type { FileFault } from "@proofloop/engine/protocol";
import { FileWarning } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "../../ui/sentence.tsx";
import { FileLink } from "../file-link.tsx";

/** A file that was passed over. One outside the repository can't be opened in the editor. */
export function Fault({ fault: { path, line, message } }: { fault: FileFault }): ReactNode {
  return (
    <div className="flex gap-2 text-muted">
      <span className="flex h-lh items-center">
        <FileWarning role="img" aria-label="Fault" className="text-waiting" />
      </span>
      <div className="flex min-w-0 flex-col items-start">
        <FileLink path={path} line={line ?? undefined} isChanged={!path.startsWith("/")} />
        <Sentence>{message}</Sentence>
      </div>
    </div>
  );
}
