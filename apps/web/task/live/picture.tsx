import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { blobUrl } from "../review/comparison.ts";

/** A screenshot of the task whose page this is. */
export function Picture({ blob, label }: { blob: string; label: string }): ReactNode {
  const { id } = useParams<{ id: string }>();
  return (
    <img
      src={blobUrl(id, { blob, type: "image/png" })}
      alt={label}
      loading="lazy"
      className="w-full rounded-sm border border-edge"
    />
  );
}
