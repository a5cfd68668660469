import { extname } from "node:path";
import { parseYaml } from "@proofloop/engine";
import { MAX_BATCH_BYTES, MAX_DEPTH, Problem, requireModestJson } from "@proofloop/engine/protocol";
import { isNode, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";

export type FieldPath = readonly PropertyKey[];

/** A batch's body, not yet checked, and where in the file each of its parts is. */
export interface Source {
  body: unknown;
  lineOf(path: FieldPath): number;
}

function badLine(file: string, line: number, message: string): Problem {
  return new Problem("invalid_input", `${file}, line ${line}: ${message}`);
}

/** As for the server, a null field is an absent one. */
function parseJson(text: string): unknown {
  return JSON.parse(text, (_name, field: unknown) => field ?? undefined);
}

function readJsonLines(text: string, file: string): Source {
  const rows = text.split("\n").flatMap((row, index) => (row.trim() ? [{ row, line: index + 1 }] : []));
  const tasks = rows.map(({ row, line }): unknown => {
    requireModestJson(row, `${file}, line ${line}: This`);
    try {
      return parseJson(row);
    } catch {
      // The parser's own message quotes the line, which may hold a key.
      const fix = "Write one whole task a line, with names and strings in double quotes, and no comment or last comma.";
      throw badLine(file, line, `This is not valid JSON. ${fix}`);
    }
  });
  return { body: { tasks }, lineOf: ([, place]) => rows[Number(place)]?.line ?? 1 };
}

function readYaml(text: string, file: string): Source {
  const lineCounter = new LineCounter();
  // Pretty errors quote the line, which may hold a key.
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw new RangeError(error.message);
  if (error) {
    const message =
      error.code === "MULTIPLE_DOCS"
        ? "A second document starts here. Remove the ---, and list all tasks in one."
        : `This is not valid YAML (${error.message}). Indent with spaces, and put text that holds ": " in quotes.`;
    throw badLine(file, lineAt(error.pos[0]), message);
  }
  visit(document, {
    Scalar(_, { type, comment, range }) {
      if (type !== "PLAIN" || !/^\d/.test(comment ?? "")) return;
      // As in "Fix bug #12 in the parser", of which an agent would get two words.
      throw badLine(file, lineAt(range?.[0]), "YAML drops the text from # on as a comment. Put the value in quotes.");
    },
  });

  const options = { merge: true, mostCharacters: Number.POSITIVE_INFINITY, mostCopied: MAX_BATCH_BYTES };
  const value = parseJson(JSON.stringify(parseYaml(z.unknown(), text, file, options)));
  const isList = Array.isArray(value);
  function lineOf(path: FieldPath): number {
    const node = document.getIn(path.slice(isList ? 1 : 0), true);
    if (isNode(node)) return lineAt(node.range?.[0]);
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  }
  return { body: isList ? { tasks: value } : value, lineOf };
}

const READERS: Record<string, (text: string, file: string) => Source> = {
  ".jsonl": readJsonLines,
  ".ndjson": readJsonLines,
  ".yaml": readYaml,
  ".yml": readYaml,
  // YAML takes JSON too.
  ".json": readYaml,
};

export function parseSource(text: string, file: string): Source {
  const read = READERS[extname(file).toLowerCase()];
  if (!read)
    throw new Problem("invalid_input", `${file} has no known ending. Use one of ${Object.keys(READERS).join(", ")}.`);
  try {
    return read(text.replace(/\r\n?/g, "\n"), file);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Problem("invalid_input", `${file} is nested over ${MAX_DEPTH} deep. Flatten it.`);
  }
}
