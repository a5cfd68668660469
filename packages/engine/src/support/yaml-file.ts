import { parseDocument } from "yaml";
import type { z } from "zod";
import { Problem, parseInput } from "../protocol/index.ts";

/** Parses YAML that a person wrote, or throws `invalid_input` that names the file and the line or field. */
export function parseYaml<Schema extends z.ZodType>(schema: Schema, text: string, file: string): z.output<Schema> {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new Problem("invalid_input", `${file} is not valid YAML. ${error.message.trim()}`);
  return parseInput(schema, document.toJS() ?? {}, file);
}
