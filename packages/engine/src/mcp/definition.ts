import { createHash } from "node:crypto";
import { z } from "zod";
import { describeIssues, issuesOf, MAX_COMMAND_SECONDS, Problem } from "../protocol/index.ts";
import type { Entry } from "./config-file.ts";
import type { McpServer, Way } from "./server.ts";
import { expand, shellWord, type Variables } from "./variables.ts";

const START_MS = 60_000;
const CALL_MS = 120_000;
/** Some clients count `timeout` in seconds. */
const SHORTEST_TIMEOUT_MS = 1000;
const MOST_CHARACTERS = 16_000;
const SECRET_NAME = /key|token|secret|auth|pass|cookie|credential/i;
/** With these, what a person is asked to allow could look like something else. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Surrogate}]/u;

const Text = z.union([z.string(), z.number(), z.boolean()], { error: "must be text" }).transform(String);
const named = (pattern: RegExp): z.ZodType<Record<string, string> | undefined> =>
  z.record(z.string().regex(pattern), Text).optional();

const Fields = z.object({
  type: z
    .string()
    .trim()
    .transform((type) => type.toLowerCase().replace(/^streamable[-_]?/, ""))
    .pipe(z.enum(["stdio", "http", "sse"]))
    .optional(),
  command: z.string().trim().optional(),
  args: z.array(Text).optional(),
  env: named(/^[A-Za-z_]\w*$/),
  cwd: z.string().optional(),
  url: z.string().trim().optional(),
  headers: named(/^(?!host$)[\w-]+$/i),
  timeout: z.coerce.number({ error: "must be a number of milliseconds" }).optional(),
});
type Fields = z.infer<typeof Fields>;

export interface Surroundings {
  isOperators: boolean;
  /** The `env` of the repository's settings. */
  projectEnv: Record<string, string>;
  workerEnv: NodeJS.ProcessEnv;
}

function refuse(message: string): never {
  throw new Problem("invalid_input", message);
}

function projectVariables({ projectEnv }: Surroundings, why: string): Variables {
  return {
    get: (name) => (Object.hasOwn(projectEnv, name) ? projectEnv[name] : undefined),
    advice: `${why} If it is no secret, give it a default, as in \${NAME:-value}, or set it under \`env\` in the repository's settings. If it is one, the operator can name an HTTP server in the data folder's .mcp.json.`,
  };
}

function workerVariables({ workerEnv }: Surroundings, used: string[]): Variables {
  return {
    get(name) {
      const value = Object.hasOwn(workerEnv, name) && !name.startsWith("PROOFLOOP_") ? workerEnv[name] : undefined;
      if (value) used.push(value.trim());
      return value;
    },
    advice: "Set it where Proofloop starts, under a name that does not begin with PROOFLOOP_.",
  };
}

function stdioWay({ command, args, env, cwd }: Fields, variables: Variables): Way {
  if (!command) refuse('Give it a "command" or a "url".');
  const word = (text: string): string => shellWord(text, variables, { isAfterCd: Boolean(cwd) });
  // Windows needs this wrapper around npx, and the sandbox has no use for it.
  const isWrapped = /^cmd(\.exe)?$/i.test(command) && /^\/c$/i.test(args?.[0] ?? "");
  const words = [
    ...(cwd ? ["cd", "--", shellWord(cwd, variables, { isAfterCd: false }), "&&"] : []),
    ...Object.entries(env ?? {}).map(([name, value]) => `${name}=${word(value)}`),
    ...[command, ...(args ?? [])].slice(isWrapped ? 2 : 0).map(word),
  ];
  return { type: "stdio", line: words.join(" ") };
}

function httpWay(type: "http" | "sse", fields: Fields, variables: Variables): Way {
  const url = URL.parse(expand(fields.url ?? "", variables));
  if (!url || !/^https?:$/.test(url.protocol)) refuse('Its "url" must begin with http:// or https://.');
  if (url.username || url.password) refuse('Its "url" holds a login. Put that in an Authorization header.');
  const headers = Object.entries(fields.headers ?? {}).map(([name, text]) => {
    const value = expand(text, variables).trim();
    return /^[ -~]*$/.test(value) ? [name, value] : refuse(`Its header ${name} must be one line of ASCII.`);
  });
  return { type, url: url.href, headers: Object.fromEntries(headers) };
}

/** With and without a scheme such as `Bearer`. Some services put the token in the path, which a 404 page quotes. */
function writtenSecrets(way: Way, { env }: Fields): string[] {
  const pairs =
    way.type === "stdio"
      ? Object.entries(env ?? {})
      : [...Object.entries(way.headers), ...new URL(way.url).searchParams];
  const inPath = way.type === "stdio" ? [] : (new URL(way.url).pathname.match(/[^/]{24,}/g) ?? []);
  const named = pairs.flatMap(([name, value]) => (SECRET_NAME.test(name) ? [value, value.replace(/^\S+ +/, "")] : []));
  return [...named, ...inPath];
}

/** Null for a server that is switched off. Throws `invalid_input`, with a message that quotes no value. */
export function defineServer({ value, ...place }: Entry, surroundings: Surroundings): McpServer | null {
  const given = z.record(z.string(), z.unknown()).safeParse(value).data ?? refuse("It must be an object.");
  const filled = Object.entries(given).filter(([, field]) => field !== null && field !== "");
  const lowered = Object.fromEntries(filled.map(([key, field]) => [key.toLowerCase(), field]));
  if (/^true$/i.test(String(lowered.disabled)) || /^false$/i.test(String(lowered.enabled))) return null;
  const parsed = Fields.safeParse(lowered);
  const fields = parsed.success ? parsed.data : refuse(`${describeIssues(issuesOf(parsed.error).slice(0, 3))}.`);
  const { type = fields.url && !fields.command ? "http" : "stdio", timeout = 0 } = fields;
  const { isOperators } = surroundings;

  const used: string[] = [];
  const why = `${type === "stdio" ? "A server in the sandbox" : "A repository's server"} gets none of Proofloop's own.`;
  const variables =
    isOperators && type !== "stdio" ? workerVariables(surroundings, used) : projectVariables(surroundings, why);
  const way = type === "stdio" ? stdioWay(fields, variables) : httpWay(type, fields, variables);
  const whole = JSON.stringify([place.name, way]);
  if (whole.length > MOST_CHARACTERS) refuse(`It is over ${MOST_CHARACTERS} characters long. Shorten it.`);
  if (UNSEEN.test(place.name + (way.type === "stdio" ? way.line : ""))) refuse("Remove its invisible characters.");

  const limitMs = timeout >= SHORTEST_TIMEOUT_MS ? Math.min(timeout, MAX_COMMAND_SECONDS * 1000) : null;
  return {
    ...place,
    id: createHash("sha256").update(whole).digest("hex"),
    isOperators,
    way,
    startMs: Math.max(START_MS, limitMs ?? 0),
    callMs: limitMs ?? CALL_MS,
    secrets: isOperators ? [...used, ...writtenSecrets(way, fields)] : [],
  };
}
