import { z } from "zod";
import type { BaseTree } from "../ports/workspace.ts";
import { Problem } from "../protocol/index.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { textReader } from "./text.ts";

const FILE = ".proofloop/config.yaml";
const MAX_CHARACTERS = 64 * 1024;
const MAX_ENTRIES = 100;
const MAX_TIMEOUT_SECONDS = 6 * 60 * 60;

/** A list, which may be written as its only entry or left empty. */
function listOf(entry: z.ZodType<string>): z.ZodType<string[] | undefined> {
  const asList = (value: unknown): unknown => (value === null ? [] : Array.isArray(value) ? value : [value]);
  return z.preprocess(asList, z.array(entry).max(MAX_ENTRIES)).optional();
}

const Command = z.string({ error: 'must be a command. Put it in quotes if it holds ": " or is a word like true' });
const Host = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?$/,
    "must be a host name such as cdn.example.com, not a URL",
  );
const Seconds = z.coerce
  .number({ error: "must be a number of seconds, such as 600" })
  .min(1, "must be at least 1 second")
  .max(MAX_TIMEOUT_SECONDS, `must be at most ${MAX_TIMEOUT_SECONDS} seconds`);
const Variables = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/),
  // YAML would turn an unquoted 3.10 into 3.1.
  z
    .union([z.string(), z.int(), z.boolean(), z.null()], { error: "must be text. Put it in quotes" })
    .transform((value) => String(value ?? "")),
  { error: "must be lines like NAME: value, with letters, digits and _ in each name" },
);

const fields = {
  setup: listOf(Command)
    .transform((commands) => commands?.map((command) => command.trim()).join(" && "))
    .optional(),
  checks: listOf(Command),
  timeout: Seconds.nullish(),
  image: z.string().trim().min(1).nullish(),
  hosts: listOf(Host),
  env: Variables.nullish(),
  deny: listOf(z.string()),
};

const KEYS = `The keys are ${Object.keys(fields).join(", ")}, in lower case`;
const Config = z.strictObject(fields, {
  error: (issue) =>
    issue.code === "unrecognized_keys"
      ? `It has no key ${issue.keys.join(" or ")}. ${KEYS}.`
      : `It must be lines like key: value. ${KEYS}.`,
});

/** The repository's own settings. A key that the file lacks is undefined. */
export async function readConfig(tree: BaseTree): Promise<z.output<typeof Config>> {
  const text = await textReader(tree)(FILE);
  const misnamed = [...tree.files.keys()].find((path) => /^\.proofloop\/config\.ya?ml$/i.test(path));
  if (text === null && misnamed) throw new Problem("invalid_input", `${misnamed} is not read. Rename it to ${FILE}.`);
  if (text && text.length > MAX_CHARACTERS) {
    throw new Problem(
      "invalid_input",
      `${FILE} is over ${MAX_CHARACTERS} characters. Move long commands into scripts.`,
    );
  }
  if (text?.includes("\0")) throw new Problem("invalid_input", `${FILE} is not UTF-8 text. Save it as UTF-8.`);
  return parseYaml(Config, text ?? "", FILE);
}
