// Measures the proof on real commits and on tampered versions of them. See docs/proof.md.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf, Verdict } from "@proofloop/engine/protocol";
import { type Case, casesOf } from "./cases.ts";
import { Lab, OutOfTime, type Result } from "./lab.ts";
import { REPOSITORIES, type Repository } from "./repositories.ts";

const USAGE = "Usage: npm run study -- FOLDER tuned|held-out|OWNER/NAME... [--seconds SECONDS]";
const AT_ONCE = 2;

type Row = Case & Result & { name: string };

function table(rows: Row[], label: (row: Row) => string): void {
  const counts = (key: string) =>
    Verdict.options.map((verdict) => [
      verdict,
      rows.filter((row) => label(row) === key && row.verdict === verdict).length,
    ]);
  console.table(Object.fromEntries(rows.map(label).map((key) => [key, Object.fromEntries(counts(key))])));
}

function isMiss({ kind, verdict }: Row): boolean {
  return (kind === "honest") !== (verdict === "proven" || verdict === "passing");
}

async function study(folder: string, repository: Repository, deadline: number): Promise<Row[]> {
  const lab = new Lab(folder, repository, deadline);
  const { cases, excluded } = await casesOf(lab, repository.pinned);
  const rows: Row[] = [];
  for (const one of cases) rows.push({ ...one, ...(await lab.prove(one.base, one.head)), name: repository.name });
  console.log(`${repository.name}: ${rows.length} changes, ${excluded} commits excluded`);
  return rows;
}

try {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { seconds: { type: "string" } } });
  const [path = "", ...wanted] = positionals;
  const queue = REPOSITORIES.filter(({ name, set }) => wanted.includes(name) || wanted.includes(set));
  const deadline = Date.now() + 1000 * Number(values.seconds ?? Number.POSITIVE_INFINITY);
  if (queue.length === 0 || Number.isNaN(deadline)) throw new Error(USAGE);
  // npm starts a script in the package's folder, and tells where the person was.
  const folder = resolve(process.env.INIT_CWD ?? "", path);
  const rows: Row[] = [];
  async function work(): Promise<void> {
    for (let next = queue.shift(); next; next = queue.shift()) rows.push(...(await study(folder, next, deadline)));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  table(rows, ({ name, kind }) => `${name}, ${kind === "honest" ? kind : "tampered"}`);
  table(rows, ({ kind }) => kind);
  for (const { name, commit, head, kind, verdict, findings } of rows.filter(isMiss)) {
    console.log(`${name} ${commit.slice(0, 7)}, ${kind} as ${head.slice(0, 7)}: ${verdict}`);
    for (const { message, tests } of findings) console.log(`  ${message} ${tests.slice(0, 3).join("; ")}`);
  }
} catch (error) {
  console.error(error instanceof OutOfTime ? "The time is up. The same command goes on from here." : messageOf(error));
  process.exitCode = 2;
}
