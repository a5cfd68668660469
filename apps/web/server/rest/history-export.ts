import type { HistoryPage, HistoryRow, PageQuery } from "@proofloop/engine/protocol";
import { toCsv } from "./csv.ts";

const ROWS_AT_ONCE = 1000;
const COLUMNS = ["id", "name", "title", "repo", "status", "verdict", "model", "tokensUsed", "cost", "createdAt"];

const WRITERS = {
  jsonl: (rows: HistoryRow[]) => rows.map((row) => `${JSON.stringify(row, COLUMNS)}\n`).join(""),
  csv: (rows: HistoryRow[], isStart: boolean) =>
    toCsv(
      rows.map((row) => ({ ...row, createdAt: new Date(row.createdAt).toISOString() })),
      { isStart, columns: COLUMNS },
    ),
};

/** Reads a page only when the last has been sent, so that a history of any length takes little memory. */
export function exportHistory(
  format: keyof typeof WRITERS,
  read: (page: PageQuery) => Promise<HistoryPage>,
): ReadableStream<Uint8Array> {
  let cursor: number | undefined;
  return new ReadableStream({
    async pull(stream) {
      const { rows, nextCursor } = await read({ cursor, limit: ROWS_AT_ONCE });
      stream.enqueue(Buffer.from(WRITERS[format](rows, cursor === undefined)));
      if (nextCursor === null) stream.close();
      cursor = Number(nextCursor);
    },
  });
}
