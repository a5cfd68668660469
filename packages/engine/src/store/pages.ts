import type { PageQuery } from "../protocol/index.ts";

/** Asks for one row more than a page holds, to learn whether another page follows. */
export function pageQuery(
  owner: string,
  { cursor, limit }: PageQuery,
): { where: { owner: string; position: { lt?: number } }; orderBy: { position: "desc" }; take: number } {
  return { where: { owner, position: { lt: cursor } }, orderBy: { position: "desc" }, take: limit + 1 };
}

export function pageOf<Row extends { position: number }>(
  rows: Row[],
  { limit }: PageQuery,
): { page: Row[]; nextCursor: string | null } {
  const page = rows.slice(0, limit);
  return { page, nextCursor: rows.length > limit ? String(page.at(-1)?.position) : null };
}
