import { cpus } from "node:os";
import { hasTeamParts, TEAM_PARTS } from "@proofloop/engine/testing/services.ts";

const [only] = process.argv.slice(2);
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
if (only !== "team") await import("./engine.ts");
if (only !== "engine")
  await (hasTeamParts ? import("./team.ts") : console.log(`\nThe team's figures need ${TEAM_PARTS}.`));
