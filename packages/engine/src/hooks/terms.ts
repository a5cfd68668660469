import { z } from "zod";
import { HookPoint, type HookTerms, SubmitTool, WorkTool } from "../protocol/index.ts";
import { BAD_PATTERN, isSoundPattern } from "../support/gitignore.ts";

/** Of the operator's, and of a repository's. */
export const MOST_HOOKS = 50;
/** Kept for the built-in hooks that must see what all others have changed. */
export const LAST_PRIORITY = 1000;
export const POINTS = `The points are ${HookPoint.options.join(", ")}`;

const DEFAULT_PRIORITY = 100;
const DEFAULT_SECONDS = 30;
const MOST_SECONDS = 600;
const MOST_PATTERNS = 100;
const TOOLS: string[] = [...WorkTool.options, ...SubmitTool.options];
const TOOL_POINTS: HookPoint[] = ["step:before", "step:after", "step:error", "file:modified"];

/** A list, which may be written as its only entry or left empty. */
export function listOf<Entry extends z.ZodType>(entry: Entry, most: number): z.ZodType<z.output<Entry>[]> {
  const asList = (value: unknown): unknown => (value == null ? [] : Array.isArray(value) ? value : [value]);
  return z.preprocess(asList, z.array(entry).max(most, `may have ${most} entries at most`));
}

function numberIn(least: number, most: number, what: string): z.ZodType<number> {
  const error = `must be ${what} from ${least} to ${most}`;
  return z.coerce.number({ error }).min(least, error).max(most, error);
}

// A misspelt name would leave a hook that never runs, and nobody would know.
const Tool = z
  .string()
  .trim()
  .transform((name) => TOOLS.find((known) => known === name.toLowerCase()) ?? name)
  .transform((name) => (/^mcp__(?!.*__)[\w-]+$/.test(name) ? `${name}__*` : name))
  .refine(
    (name) => TOOLS.includes(name) || /^mcp__[\w*-]+$/.test(name),
    `must be one of ${TOOLS.join(", ")}, or an MCP tool as in mcp__github__*. Write several as [edit, write]`,
  );

const Pattern = z
  .string()
  .trim()
  .min(1)
  .max(4096)
  .refine(isSoundPattern, BAD_PATTERN)
  .refine(
    (pattern) => !/\{[^}]*,|, |[,; ]\*|\\[\w*]/.test(pattern),
    'must be one gitignore pattern, with / between folders and no {a,b}. Write several as ["*.ts", "*.css"]',
  );

const termFields = {
  name: z.string().trim().min(1).max(100).nullish(),
  priority: numberIn(0, LAST_PRIORITY - 1, "a number").nullish(),
  timeout: numberIn(1, MOST_SECONDS, "a number of seconds").nullish(),
  on_failure: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["continue", "refuse", "abort"]))
    .nullish(),
  tools: listOf(Tool, MOST_PATTERNS).optional(),
  paths: listOf(Pattern, MOST_PATTERNS).optional(),
};
type WrittenTerms = z.output<z.ZodObject<typeof termFields>>;

/** A hook as a person writes it, in a module or in a repository's settings. */
export function writtenHook<Own extends z.ZodRawShape>(own: Own): z.ZodObject<Own & typeof termFields, z.core.$strict> {
  const fields = { ...own, ...termFields };
  const keys = `Its keys are ${Object.keys(fields).join(", ")}`;
  return z.strictObject(fields, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `a hook has no key ${issue.keys.join(" or ")}. ${keys}`
        : `must be a hook. ${keys}`,
  });
}

/** Adds an issue for each key that means nothing at the hook's point. */
export function termsOf(written: WrittenTerms, at: { on: HookPoint; name: string }, check: z.RefinementCtx): HookTerms {
  const { on } = at;
  const { tools, paths } = written;
  const misplaced = (key: string, message: string): void => check.addIssue({ code: "custom", path: [key], message });
  if (tools?.length && !TOOL_POINTS.includes(on)) misplaced("tools", `is only for ${TOOL_POINTS.join(", ")}`);
  if (paths?.length && on !== "file:modified") misplaced("paths", "is only for file:modified");
  if (written.on_failure === "refuse" && on !== "step:before")
    misplaced("on_failure", "can be refuse only at step:before. Use abort or continue");
  return {
    name: written.name ?? at.name,
    on,
    priority: written.priority ?? DEFAULT_PRIORITY,
    timeoutSeconds: written.timeout ?? DEFAULT_SECONDS,
    onFailure: written.on_failure ?? "continue",
    ...(tools?.length && { tools }),
    ...(paths?.length && { paths }),
  };
}
