import type { Image, PersonMessage } from "@proofloop/engine/protocol";
import { Clock, FileText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Sentence } from "../../ui/sentence.tsx";
import { FileLink } from "../file-link.tsx";
import { blobUrl } from "../review/comparison.ts";

function Picture({ taskId, image, name }: { taskId: string; image: Image; name: string }): ReactNode {
  const [isLarge, setLarge] = useState(false);

  return (
    <button
      type="button"
      aria-expanded={isLarge}
      onClick={() => setLarge(!isLarge)}
      className={`overflow-hidden rounded-md border border-edge ${isLarge ? "cursor-zoom-out!" : "cursor-zoom-in!"}`}
    >
      <img
        src={blobUrl(taskId, { blob: image.blob, type: image.mediaType })}
        alt={name}
        className={isLarge ? "" : "h-16 w-20 object-cover"}
      />
    </button>
  );
}

interface PersonSaysProps {
  taskId: string;
  message: PersonMessage;
  isWaiting?: boolean;
}

export function PersonSays({ taskId, message, isWaiting = false }: PersonSaysProps): ReactNode {
  const { text, files = [], images = [] } = message;
  return (
    <div className="my-2 flex flex-col gap-1.5 rounded-lg bg-hover px-3 py-2">
      <span className="sr-only">You: </span>
      {text !== "" && (
        <p>
          <Sentence>{text.trim()}</Sentence>
        </p>
      )}
      <div className="flex flex-wrap items-start gap-1.5 empty:hidden">
        {[...images.entries()].map(([place, image]) => (
          <Picture key={place} taskId={taskId} image={image} name={`Attachment ${place + 1}`} />
        ))}
      </div>
      {files.length > 0 && (
        <ul aria-label="Mentioned files" className="flex flex-wrap gap-x-3">
          {[...new Set(files)].map((path) => (
            <li key={path} className="flex min-h-6 items-center gap-1">
              <FileText className="size-3! text-faint" />
              <FileLink path={path} />
            </li>
          ))}
        </ul>
      )}
      {isWaiting && (
        <p className="flex items-center gap-1.5 text-xs text-muted">
          <Clock className="size-3!" />
          Waiting for the agent to hear it
        </p>
      )}
    </div>
  );
}
