import { createHash } from "node:crypto";
import type { Checkpoint } from "../protocol/index.ts";

/** Names one exact change, whatever the order in which it was made. */
export function checkpointHash(checkpoint: Checkpoint): string {
  const lines = [...checkpoint.values()].map(({ path, after }) => `${path}\0${after?.mode}\0${after?.blob}\0`);
  return createHash("sha256").update(lines.sort().join("")).digest("hex");
}
