import { type Digest, type ProjectEvent, shortCommit } from "../../protocol/index.ts";
import { NOTHING, plus } from "./ledger.ts";
import { isOver, type ProjectState } from "./state.ts";

const MOST_ENTRIES = 200;

export function openDigest(project: ProjectState, since: number): Digest {
  return {
    since,
    until: since,
    completed: [],
    failed: [],
    rolledBack: [],
    documents: [],
    revisions: 0,
    spent: NOTHING,
    blocks: [...project.blocks.values()].slice(0, MOST_ENTRIES).map(({ message }) => message),
    left: [...project.items.values()].filter((item) => !isOver(item)).length,
  };
}

/** Takes one event of the time since then into a digest. */
export function digested(project: ProjectState, digest: Digest, event: ProjectEvent): Digest {
  const listed = (list: "completed" | "failed" | "rolledBack" | "documents", id: string, note: string): Digest => {
    const title = (project.items.get(id) ?? project.documents.get(id))?.title ?? id;
    return { ...digest, [list]: [...digest[list], { id, title, note }].slice(-MOST_ENTRIES) };
  };
  if (event.type === "spent") return { ...digest, spent: plus(digest.spent, event.amount) };
  if (event.type === "document_written") return listed("documents", event.about, "");
  if (event.type === "document_failed") return listed("failed", event.about, event.reason);
  if (event.type === "rolled_back")
    return listed("rolledBack", event.about ?? shortCommit(event.regression.commit), event.regression.reason);
  if (event.type !== "item_moved") return digest;
  if (event.status === "needs_revision") return { ...digest, revisions: digest.revisions + 1 };
  if (event.status === "completed") return listed("completed", event.about, event.verdict ?? "");
  return event.status === "failed" ? listed("failed", event.about, event.reason ?? "") : digest;
}

export function isEmptyDigest({ completed, failed, rolledBack, documents, blocks, spent }: Digest): boolean {
  return spent.tokens === 0 && [completed, failed, rolledBack, documents, blocks].every(({ length }) => length === 0);
}
