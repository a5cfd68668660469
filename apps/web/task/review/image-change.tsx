import type { Comparison, ShownFile } from "@proofloop/engine/api";
import type { FileChange } from "@proofloop/engine/protocol";
import { type ReactNode, useState } from "react";
import { formatBytes } from "../../client/format.ts";
import { blobUrl } from "./comparison.ts";

const TYPES = new Map([
  ...["png", "jpeg", "gif", "webp", "avif"].map((ending) => [ending, `image/${ending}`] as const),
  ["jpg", "image/jpeg"],
  ["ico", "image/x-icon"],
  ["svg", "image/svg+xml"],
]);

export function imageTypeOf({ path, before, after }: FileChange): string | undefined {
  const isLink = before?.mode === "120000" || after?.mode === "120000";
  return isLink ? undefined : TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

function Picture({ url, side, file }: { url: string; side: string; file: ShownFile }): ReactNode {
  const [measure, setMeasure] = useState<string | null>("");
  return (
    <figure className="flex min-w-0 flex-1 basis-56 flex-col items-center gap-2">
      <figcaption className="text-xs text-faint">
        <span className={`font-medium ${side === "Before" ? "text-bad" : "text-good"}`}>{side}</span> · {measure}
        {formatBytes(file.size)}
      </figcaption>
      {measure === null ? (
        <p className="text-muted">This can't be shown as an image.</p>
      ) : (
        <img
          src={url}
          alt={side}
          onLoad={({ currentTarget: image }) => setMeasure(`${image.naturalWidth} × ${image.naturalHeight} · `)}
          onError={() => setMeasure(null)}
          className="review-checkered max-w-full border border-edge"
        />
      )}
    </figure>
  );
}

export function ImageChange({
  taskId,
  type,
  comparison,
}: {
  taskId: string;
  type: string;
  comparison: Comparison;
}): ReactNode {
  const sides = [
    ["Before", comparison.before],
    ["After", comparison.after],
  ] as const;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
    <section aria-label="Images" tabIndex={0} className="flex h-full flex-wrap content-start gap-6 overflow-y-auto p-6">
      {sides.map(
        ([side, file]) =>
          file && (
            <Picture key={side + file.blob} url={blobUrl(taskId, { blob: file.blob, type })} side={side} file={file} />
          ),
      )}
    </section>
  );
}
