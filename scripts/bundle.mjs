import { join } from "node:path";
import { root } from "./paths.mjs";

/**
 * Our own packages are TypeScript source and get bundled. All others load from node_modules.
 * @type {import("esbuild").Plugin}
 */
const externalLibraries = {
  name: "external-libraries",
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, ({ path }) => (path.startsWith("@proofloop/") ? null : { external: true }));
  },
};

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
    launcher: "packages/engine/src/support/launcher/main.ts",
    hooks: "packages/engine/src/hooks/modules/main.ts",
  },
  format: /** @type {const} */ ("esm"),
  splitting: true,
  outdir: join(root, "dist"),
  plugins: [externalLibraries],
};
