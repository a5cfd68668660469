import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { hasTeamParts, TEAM_PARTS } from "@proofloop/engine/testing/services.ts";
import { chromiumPath } from "../browser/chromium.ts";

/** In a network of its own, where the stand-in is all that the other agents can reach. */
function race(clients: string): void {
  const program = [process.execPath, ...process.execArgv, fileURLToPath(new URL("race.ts", import.meta.url)), clients];
  execFileSync("bwrap", ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", ...program], {
    stdio: "inherit",
  });
}

const CLIENTS = process.env.PROOFLOOP_TEST_CLIENTS;
const PARTS: Record<string, () => unknown> = {
  command: () => import("./command.ts"),
  engine: () => import("./engine.ts"),
  tenfold: () => import("./tenfold.ts"),
  race: () => (CLIENTS ? race(CLIENTS) : console.log("\nThe race needs opencode and pi: see docs/performance.md.")),
  ide: () => (chromiumPath ? import("./ide.ts") : console.log("\nThe IDE's figures need Chromium.")),
  history: () => import("./history.ts"),
  swarm: () => import("./swarm.ts"),
  loop: () => import("./loop.ts"),
  telegram: () => import("./telegram.ts"),
  desktop: () => import("./desktop.ts"),
  autopilot: () =>
    hasTeamParts ? import("./autopilot.ts") : console.log(`\nThe autopilot's figures need ${TEAM_PARTS}.`),
  team: () => (hasTeamParts ? import("./team.ts") : console.log(`\nThe team's figures need ${TEAM_PARTS}.`)),
};

/** The autopilot's takes 20 minutes, so it runs only by name. */
const usual = Object.keys(PARTS).filter((name) => name !== "autopilot");
const named = process.argv.slice(2);
const stranger = named.find((name) => !Object.hasOwn(PARTS, name));
if (stranger) throw new Error(`There is no benchmark "${stranger}". Name any of: ${Object.keys(PARTS).join(", ")}.`);
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of named.length > 0 ? named : usual) await PARTS[name]?.();
