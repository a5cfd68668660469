import { z } from "zod";
import { isObject } from "../../models/json.ts";
import {
  LoopAgent,
  LoopName,
  LoopParam,
  LoopTool,
  MAX_LOOP_TOOLS,
  ParamType,
  SIGN_OFF,
  TaskEffect,
} from "../../protocol/index.ts";
import { didYouMean, quoted } from "../did-you-mean.ts";

/** Every agent has these, so naming them changes nothing. */
const COMMON_TOOLS = ["read", "list", "search", "edit", "write", "bash"];

/** `subscribesTo`, `subscribes_to` and `Subscribes-To` are one key. */
export function plainKey(key: string): string {
  return key.replace(/[\s_-]/g, "").toLowerCase();
}

/** An object with just these keys, however they are spelt. Null counts as left out. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape);
  function tidied(value: unknown, context: z.RefinementCtx): unknown {
    if (!isObject(value)) return value;
    const known = new Map<string, unknown>();
    for (const [typed, given] of Object.entries(value)) {
      const key = keys.find((one) => plainKey(one) === plainKey(typed));
      const refuse = (message: string): void => context.addIssue({ code: "custom", path: [typed], message });
      if (key === undefined) refuse(`There is no key ${quoted(typed)}. ${didYouMean(typed, keys)}`);
      else if (known.has(key)) refuse(`"${key}" is given twice. Keep one.`);
      else known.set(key, given);
    }
    return Object.fromEntries([...known].filter(([, given]) => given !== null && given !== undefined));
  }
  return z.preprocess(tidied, z.object(shape, { error: `Write an object here, with the keys ${keys.join(", ")}.` }));
}

function choice<const Option extends string>(options: readonly Option[]): z.ZodType<Option> {
  const error = ({ input }: { input: unknown }): string =>
    typeof input === "string"
      ? `${quoted(input)} is not a choice here. ${didYouMean(input, options)}`
      : `Give one of: ${options.join(", ")}.`;
  return z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(options, { error }),
  );
}

function asList(value: unknown): unknown[] {
  return [value ?? []].flat();
}

const ParamEntry = fields({
  ...LoopParam.shape,
  type: choice(ParamType.options),
  items: choice(LoopParam.shape.items.unwrap().options).optional(),
});

const ToolEntry = fields({
  description: LoopTool.shape.description,
  params: z.preprocess(asList, z.array(ParamEntry).pipe(LoopTool.shape.params)).default([]),
  does: choice(TaskEffect.options).optional(),
});

interface WrittenTool {
  name: string;
  body: unknown;
  /** Where it is, below `tools`. */
  at: (string | number)[];
}

function writtenTools(value: unknown, context: z.RefinementCtx): WrittenTool[] {
  return asList(value).flatMap((item, place): WrittenTool[] => {
    if (isObject(item)) {
      const { name, ...body } = item;
      if (typeof name === "string") return [{ name, body, at: [place] }];
      return Object.entries(item).map(([key, given]) => ({ name: key, body: given ?? {}, at: [place, key] }));
    }
    const name = typeof item === "string" ? item : "name";
    if (plainKey(name) === plainKey(SIGN_OFF)) return [{ name: SIGN_OFF, body: {}, at: [place] }];
    if (COMMON_TOOLS.includes(plainKey(name))) return [];
    const message = `A tool needs its params. Did you mean {${quoted(name)}: {"params": []}}?`;
    context.addIssue({ code: "custom", path: [place], message });
    return [];
  });
}

/** A tool, and where it is below `tools`. */
type PlacedTool = { tool: LoopTool; at: WrittenTool["at"] };

const Tools = z.unknown().transform((value, context) => {
  const written = writtenTools(value, context);
  if (written.length > MAX_LOOP_TOOLS) context.addIssue(`An agent may have ${MAX_LOOP_TOOLS} tools. Remove some.`);
  return written.slice(0, MAX_LOOP_TOOLS).flatMap(({ name, body, at }): PlacedTool[] => {
    const [named, entry] = [LoopName.safeParse(name), ToolEntry.safeParse(body, { error: plainError })];
    for (const { path, message } of [...(named.error?.issues ?? []), ...(entry.error?.issues ?? [])]) {
      context.addIssue({ code: "custom", path: [...at, ...path], message });
    }
    return entry.success ? [{ tool: { name, ...entry.data }, at }] : [];
  });
});

const AgentEntry = fields({
  model: LoopAgent.shape.model,
  subscribesTo: z
    .preprocess(
      (value) => (typeof value === "string" ? value.split(",").filter((name) => name.trim()) : value),
      z.array(z.string().trim()).pipe(LoopAgent.shape.subscribesTo),
    )
    .default([]),
  tools: Tools.optional(),
  prompt: z.string().trim().min(1).max(500, 'Give the path of a template file, as "prompts/name.md".').optional(),
  starts: LoopAgent.shape.starts,
  closes: LoopAgent.shape.closes,
  executor: LoopAgent.shape.executor,
});

const KINDS: Record<string, string> = { string: "text in quotes", boolean: "true or false", array: "a list in [ ]" };

function plainError(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  return `${issue.input === undefined ? "It is missing. " : ""}Give ${KINDS[issue.expected] ?? issue.expected}.`;
}

export interface WrittenAgent {
  /** Without its prompt. */
  agent: LoopAgent;
  promptPath?: string;
  /** Turns a path into `agent` into one into what was written. */
  placeOf(path: PropertyKey[]): PropertyKey[];
}

export interface EntryFault {
  path: PropertyKey[];
  message: string;
}

/** One agent as the team file has it. */
export function readEntry(name: string, written: unknown): WrittenAgent | EntryFault[] {
  const [named, entry] = [LoopName.safeParse(name), AgentEntry.safeParse(written, { error: plainError })];
  if (!named.success || !entry.success) return [...(named.error?.issues ?? []), ...(entry.error?.issues ?? [])];
  const { tools = [], prompt, ...rest } = entry.data;
  const own = tools.filter(({ tool }) => tool.name !== SIGN_OFF);
  return {
    agent: { name, ...rest, tools: own.map(({ tool }) => tool), ...(own.length < tools.length && { closes: true }) },
    promptPath: prompt,
    placeOf(path) {
      const [key, place, ...below] = path;
      return key === "tools" ? [key, ...(own[Number(place)]?.at ?? []), ...below] : path;
    },
  };
}
