import { isAlias, isScalar, LineCounter, type Node, parseDocument, type SchemaOptions, visit } from "yaml";
import type { z } from "zod";
import { Problem, parseInput } from "../protocol/index.ts";

/** Parses YAML that a person wrote, or throws `invalid_input` that names the file and the line or field. */
export function parseYaml<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
  options: SchemaOptions = {},
): z.output<Schema> {
  const lineCounter = new LineCounter();
  // The parser takes a lone CR for text, so one comment would swallow the whole file.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), { ...options, lineCounter });
  const invalid = (cause: string): Problem => new Problem("invalid_input", `${file} is not valid YAML. ${cause}`);
  const [error] = document.errors;
  if (error) throw invalid(error.message.trim());

  const unquoted = ({ range }: Node, mark: string): Problem =>
    invalid(`The value at line ${lineCounter.linePos(range?.[0] ?? 0).line} starts with ${mark}. Put it in quotes.`);
  visit(document, (_, node) => {
    // Unquoted, the pattern `*.db` is an alias, and the command `! grep x` is a tag and its opposite.
    if (isAlias(node) && !node.resolve(document)) throw unquoted(node, "*");
    if (isScalar(node) && node.tag?.startsWith("!")) throw unquoted(node, "!");
  });
  return parseInput(schema, document.toJS() ?? {}, file);
}
