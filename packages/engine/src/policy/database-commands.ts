import { posix } from "node:path";
import { type Call, programOf } from "./shell/calls.ts";

const CLIENTS = new Set([
  ...["psql", "pgcli", "cockroach", "mysql", "mariadb", "mycli", "sqlite", "sqlite3", "litecli", "duckdb"],
  ...["sqlcmd", "sqlplus", "clickhouse", "clickhouse-client", "cqlsh", "usql", "prisma", "turso", "wrangler"],
]);
/** Programs that run a client named somewhere among their arguments. */
const CARRIERS = new Set(["docker", "docker-compose", "podman", "kubectl", "pnpm", "yarn", "bunx"]);

const STRINGS_AND_COMMENTS = /'[^']*'|"[^"]*"|--[^\n]*|\/\*.*?(\*\/|$)/gs;
const DESTRUCTIVE = /\b(drop\s+(table|database|schema)\b|delete\s+from\b|truncate\s+[\w`[$])/i;

export function destroysData(call: Call): boolean {
  const program = programOf(call);
  if (program === "dropdb") return true;
  const args = call.words.slice(1).map(({ text }) => text);
  const carriesClient = CARRIERS.has(program) && args.some((text) => CLIENTS.has(posix.basename(text)));
  if (!CLIENTS.has(program) && !carriesClient) return false;
  // The statement may be joined to its option, as in `--command=…` or `-e…`.
  return [call.input, ...args.map((text) => text.replace(/^(--[\w-]+=|-\w)/, ""))].some(isDestructive);
}

function isDestructive(sql: string): boolean {
  return DESTRUCTIVE.test(sql.replace(STRINGS_AND_COMMENTS, (text) => (/^['"]/.test(text) ? " quoted " : " ")));
}
