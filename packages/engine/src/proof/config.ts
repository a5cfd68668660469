import type { SchemaOptions } from "yaml";
import { z } from "zod";
import { HookSettings } from "../hooks/settings.ts";
import type { BaseTree } from "../ports/workspace.ts";
import { MAX_PAGES, PagePath, PortNumber, Problem } from "../protocol/index.ts";
import { ModelSettings } from "../routing/settings.ts";
import { BAD_PATTERN, isSoundPattern } from "../support/gitignore.ts";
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

/** Every value stays as it is typed. YAML's usual types would turn 3.10 into 3.1, and 022 into 22. */
const AS_TYPED: SchemaOptions = { schema: "failsafe", customTags: ["null"] };

const Command = z
  .string({ error: 'must be a command. Put it in quotes if it holds ": " or starts with [ or {' })
  .trim()
  .refine(
    (command) => !/^(true|false|yes|no|on|off|none|auto)$/i.test(command),
    "must be a command. Leave the key out to have it detected, or leave it empty for none",
  )
  // Otherwise only the last line of a block could fail it.
  .transform((command) => (command.includes("\n") ? `set -e\n${command}` : command));

/** One line that stops at the first command that fails, whatever operators the commands hold. */
function inOrder(commands: string[]): string {
  const needsBraces = (command: string): boolean => commands.length > 1 && /[;#\n]|\|\||&$/.test(command);
  return commands.map((command) => (needsBraces(command) ? `{ ${command}\n}` : command)).join(" && ");
}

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
  z
    .string({ error: "must be text. Put it in quotes" })
    .nullable()
    .transform((value) => value ?? ""),
  { error: "must be lines like NAME: value, with letters, digits and _ in each name" },
);

const Preview = z.strictObject(
  {
    command: Command.pipe(z.string().min(1)).optional(),
    port: z.coerce.number({ error: "must be a port, such as 5173" }).pipe(PortNumber).optional(),
    pages: listOf(PagePath).refine((pages) => (pages?.length ?? 0) <= MAX_PAGES, `may name ${MAX_PAGES} pages`),
  },
  { error: "must be lines with the keys command, port and pages" },
);

const fields = {
  setup: listOf(Command)
    .transform((commands) => commands && inOrder(commands.filter(Boolean)))
    .optional(),
  checks: listOf(Command),
  timeout: Seconds.nullish(),
  image: z.string().trim().min(1).nullish(),
  hosts: listOf(Host),
  env: Variables.nullish(),
  deny: listOf(z.string().refine(isSoundPattern, BAD_PATTERN)),
  hooks: HookSettings.nullish(),
  models: ModelSettings.nullish(),
  preview: Preview.nullish(),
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
  // Text copied from a web page has these. They look like spaces, but not to YAML or a shell.
  const line = (text ?? "").split("\n").findIndex((content) => /^[^#]*\u00A0/.test(content)) + 1;
  if (line > 0) throw new Problem("invalid_input", `${FILE} has a no-break space at line ${line}. Type a plain space.`);
  return parseYaml(Config, text ?? "", FILE, AS_TYPED);
}
