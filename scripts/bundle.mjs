import { join, relative, sep } from "node:path";
import { root } from "./paths.mjs";

/**
 * Node takes longer to find and open the thousand files of these libraries than to run them. None of them reads a file
 * that lies beside its own, as those with WebAssembly, a binary or a worker script do.
 */
const BUNDLED_LIBRARIES = [
  "@anthropic-ai/sdk",
  "@hono/node-server",
  "@marcbachmann/cel-js",
  "@modelcontextprotocol/client",
  "@octokit/rest",
  "better-auth",
  "diff",
  "eventsource-parser",
  "jose",
  "openai",
  "picomatch",
  "prom-client",
  "rate-limiter-flexible",
  "smol-toml",
  "undici",
  "yaml",
  "zod",
];

/** @param {import("esbuild").OnResolveArgs} request */
function isBundled({ path, importer }) {
  const isOfLibrary = relative(root, importer).split(sep).includes("node_modules");
  return isOfLibrary || ["@proofloop", ...BUNDLED_LIBRARIES].some((name) => `${path}/`.startsWith(`${name}/`));
}

/**
 * Our own packages are TypeScript source and get bundled, as do those libraries with all that they import. All others
 * load from node_modules.
 * @type {import("esbuild").Plugin}
 */
const externalLibraries = {
  name: "external-libraries",
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, (request) => (isBundled(request) ? null : { external: true }));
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
  // The model SDKs send the name of their class as their user agent.
  keepNames: true,
  // For the CommonJS libraries, which ask for Node's own modules with `require`.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  outdir: join(root, "dist"),
  plugins: [externalLibraries],
};
