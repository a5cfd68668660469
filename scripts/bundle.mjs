import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.mjs";

/**
 * The root's `dependencies` are all that an installed Proofloop has beside it: the libraries that read a file of their
 * own, such as WebAssembly, a binary or a worker script. Every other goes into the bundle, so that a start opens few
 * files and an install runs no script.
 */
const INSTALLED = Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies);
/** Bundled libraries try these to go faster, and do without. */
const OPTIONAL_NATIVE = ["*.node", "cpu-features", "msgpackr-extract"];

/** @type {import("esbuild").BuildOptions} */
const shared = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", logLevel: "warning" };

/** The runner is one file with its libraries inside, because it is all that a sandbox gets of Proofloop. */
export const runnerBundle = {
  ...shared,
  entryPoints: ["packages/engine/src/sandbox/runner/main.ts"],
  format: /** @type {const} */ ("cjs"),
  outfile: join(root, "dist", "runner.cjs"),
};

/** Split into chunks, so that a command loads only what it uses. */
export const commandBundle = {
  ...shared,
  entryPoints: {
    cli: "apps/cli/src/main.ts",
    library: "apps/cli/src/library/index.ts",
    launcher: "packages/engine/src/support/launcher/main.ts",
    hooks: "packages/engine/src/hooks/modules/main.ts",
  },
  format: /** @type {const} */ ("esm"),
  splitting: true,
  // The model SDKs send the name of their class as their user agent.
  keepNames: true,
  // For the CommonJS libraries, which ask for Node's own modules with `require`, and where they are.
  define: { __dirname: "import.meta.dirname", __filename: "import.meta.filename" },
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  outdir: join(root, "dist"),
  external: [...INSTALLED, ...OPTIONAL_NATIVE],
};
