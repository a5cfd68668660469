// Measures the ranking of files on real fixes, or its speed on a large repository. See docs/relevance.md.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "@proofloop/engine/protocol";
import { measureAccuracy } from "./accuracy.ts";
import { measureSpeed } from "./speed.ts";

const USAGE = "Usage: npm run bench:relevance -- CLONE... [--commits COUNT | --large]";

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { commits: { type: "string", default: "40" }, large: { type: "boolean" } },
  });
  if (positionals.length === 0 || !/^[1-9]\d*$/.test(values.commits)) throw new Error(USAGE);
  // npm starts a script in the package's folder, and tells where the person was.
  const repos = positionals.map((path) => resolve(process.env.INIT_CWD ?? "", path));
  await (values.large ? measureSpeed(repos) : measureAccuracy(repos, Number(values.commits)));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
