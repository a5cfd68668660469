import { cpSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { commandBundle, runnerBundle } from "../bundle.mjs";
import { root } from "../paths.mjs";
import { run } from "./run.mjs";

/**
 * A step runs when its inputs have changed or its output is missing. Paths are relative to the clone.
 * @typedef {{ name: string, doing: string, inputs: string[], output: string, run(): Promise<void> }} Step
 */

/**
 * Build tools run in processes of their own, so that the server doesn't keep their memory.
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 */
const node = (args, variables) => run(process.execPath, args, variables);

const EMPTY_DATABASE = "dist/empty-database";
const GRAMMAR = "dist/tree-sitter-bash.wasm";

/** @type {Step[]} */
export const steps = [
  {
    name: "prisma",
    doing: "Generating the database client",
    inputs: ["prisma/schema.prisma", "node_modules/prisma/package.json"],
    output: "packages/engine/src/store/generated",
    // Generating needs no schema engine, but Prisma downloads one unless some file is named in its place.
    run: () =>
      node(["node_modules/prisma/build/index.js", "generate"], {
        CHECKPOINT_DISABLE: "1",
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      }),
  },
  {
    name: "database",
    doing: "Making an empty database",
    inputs: ["node_modules/@electric-sql/pglite/package.json", "scripts/setup/empty-database.mjs"],
    output: EMPTY_DATABASE,
    // It ends before optimised WebAssembly could pay for itself.
    run: () => node(["--liftoff-only", "scripts/setup/empty-database.mjs", EMPTY_DATABASE]),
  },
  {
    name: "engine",
    doing: "Building the engine",
    inputs: [
      "package-lock.json",
      "scripts/bundle.mjs",
      "packages/engine/src",
      "apps/cli/src",
      "apps/worker/src",
      "apps/web/server",
    ],
    output: "dist/cli.js",
    async run() {
      const { build, stop } = await import("esbuild");
      const builds = Promise.all([build({ ...commandBundle, metafile: true }), build(runnerBundle)]);
      const [{ metafile }] = await builds.finally(stop);
      cpSync(join(root, "apps/cli/src/library/library.d.ts"), join(root, "dist/library.d.ts"));
      // Chunks of earlier builds stay, for a server that still runs on them, but are not packed.
      const current = Object.keys(metafile.outputs).map((path) => `!/${basename(path)}\n`);
      writeFileSync(join(root, "dist/.npmignore"), `/*.js\n${current.join("")}`);
    },
  },
  {
    name: "grammar",
    doing: "Copying the shell's grammar",
    inputs: ["node_modules/tree-sitter-bash/package.json"],
    output: GRAMMAR,
    run: async () => cpSync(join(root, "node_modules/tree-sitter-bash/tree-sitter-bash.wasm"), join(root, GRAMMAR)),
  },
  {
    name: "monaco",
    doing: "Copying the editor",
    inputs: ["node_modules/monaco-editor/package.json"],
    output: "apps/web/public/vs",
    async run() {
      rmSync(join(root, "apps/web/public/vs"), { recursive: true, force: true });
      cpSync(join(root, "node_modules/monaco-editor/min/vs"), join(root, "apps/web/public/vs"), { recursive: true });
    },
  },
  {
    name: "pages",
    doing: "Building the pages, which takes about a minute",
    inputs: ["package-lock.json", "apps/web", "packages/engine/src/protocol", "packages/engine/src/core"],
    output: "apps/web/.next/BUILD_ID",
    run: () =>
      node(["node_modules/next/dist/bin/next", "build", "apps/web"], {
        NEXT_TELEMETRY_DISABLED: "1",
        NODE_ENV: "production",
      }),
  },
];
