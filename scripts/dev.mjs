import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { commandBundle, runnerBundle } from "./bundle.mjs";
import { root } from "./paths.mjs";
import { prepareClone } from "./setup/prepare.mjs";

await prepareClone({ pages: false });
const { context } = await import("esbuild");

/** @type {import("node:child_process").ChildProcess | undefined} */
let server;

async function stopServer() {
  if (server?.kill("SIGTERM")) await once(server, "exit");
}

/**
 * Next reloads the pages itself. A change to the engine restarts the server, and its tasks go on from their logs.
 * @type {import("esbuild").Plugin}
 */
const restartServer = {
  name: "restart-server",
  setup(build) {
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0) return;
      await stopServer();
      server = spawn(process.execPath, [join(root, "dist", "cli.js"), "serve", "--dev"], { stdio: "inherit" });
    });
  },
};

const builds = [await context(runnerBundle), await context({ ...commandBundle, plugins: [restartServer] })];
for (const build of builds) await build.watch();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopServer().then(() => process.exit()));
