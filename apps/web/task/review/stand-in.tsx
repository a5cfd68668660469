import type { Comparison } from "@proofloop/engine/api";
import { Binary, Cog, File, FileCog, FileSymlink, Weight } from "lucide-react";
import type { ReactNode } from "react";
import { baseName, formatBytes } from "../../client/format.ts";
import { Button } from "../../ui/button.tsx";
import { Placeholder } from "../../ui/placeholder.tsx";
import { blobUrl } from "./comparison.ts";
import type { Entry } from "./entries.ts";
import { ImageChange } from "./image-change.tsx";

function sizeChange({ before, after }: Comparison): string {
  if (before && after) return `From ${formatBytes(before.size)} to ${formatBytes(after.size)}.`;
  return `${formatBytes((after ?? before)?.size ?? 0)}, ${after ? "added" : "deleted"}.`;
}

interface Circumstances {
  taskId: string;
  entry: Entry;
  comparison: Comparison;
  /** Set when the file is to be shown as an image. */
  imageType: string | undefined;
  /** Why the text waits to be asked for. */
  collapse: string | null;
  onShow(): void;
}

/** What is shown in place of a diff of text, or null when there is to be one. */
export function standInFor({ taskId, entry, comparison, imageType, collapse, onShow }: Circumstances): ReactNode {
  const { before, after } = comparison;
  if (before?.blob === after?.blob) {
    const isMoved = entry.from !== undefined;
    return (
      <Placeholder icon={isMoved ? <FileSymlink /> : <FileCog />} title={isMoved ? "Renamed" : "Only the mode changed"}>
        Its contents are as they were.
      </Placeholder>
    );
  }
  if (imageType) return <ImageChange taskId={taskId} type={imageType} comparison={comparison} />;
  if (before?.text === null || after?.text === null) {
    const versions = [
      ["old", before],
      ["new", after],
    ] as const;
    return (
      <Placeholder
        icon={entry.binary ? <Binary /> : <Weight />}
        title={entry.binary ? "Binary file" : "Too large to show"}
      >
        {sizeChange(comparison)} The patch holds all of it.
        <span className="flex flex-wrap justify-center gap-x-4 gap-y-2">
          {versions.map(
            ([age, file]) =>
              file && (
                <a
                  key={age}
                  href={blobUrl(taskId, { blob: file.blob })}
                  download={baseName(entry.path)}
                  className="link"
                >
                  Download the {age} file
                </a>
              ),
          )}
        </span>
      </Placeholder>
    );
  }
  if (!before?.text && !after?.text) return <Placeholder icon={<File />} title="Empty file" />;
  if (!collapse) return null;
  return (
    <Placeholder icon={<Cog />} title={collapse}>
      {sizeChange(comparison)}
      <Button className="text-ink" onClick={onShow}>
        Show anyway
      </Button>
    </Placeholder>
  );
}
