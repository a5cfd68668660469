import { spawn } from "node:child_process";
import { once } from "node:events";
import { root } from "../paths.mjs";

/**
 * Runs a program in the clone's root, and shows its output only if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 */
export async function run(program, args, variables = {}) {
  // Proofloop's own settings hold keys, and no build tool needs them.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("PROOFLOOP_"));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const child = spawn(program, args, { cwd: root, env, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (piece) => {
      output += piece;
    });
  }
  const stop = () => child.kill();
  process.on("SIGTERM", stop);
  const [code] = await once(child, "close").finally(() => process.off("SIGTERM", stop));
  if (child.killed) throw new Error("Stopped during set-up, which goes on at the next start.");
  if (code !== 0) throw new Error(`Set-up failed at "${[program, ...args].join(" ")}":\n${output}`);
}
