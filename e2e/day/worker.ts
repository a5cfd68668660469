// A real worker whose clock is set by the process that started it.
import { readConfig, startService } from "@proofloop/worker";
import { setClockAhead } from "./clock.ts";

setClockAhead(Number(process.argv[2]));
const { heartbeat } = await startService(readConfig(process.env));

process.on("disconnect", () => process.exit());
process.on("message", async (ahead: number | "weigh") => {
  if (ahead === "weigh") globalThis.gc?.();
  else {
    setClockAhead(ahead);
    await heartbeat?.beat();
  }
  process.send?.(process.memoryUsage().heapUsed);
});
process.send?.(0);
