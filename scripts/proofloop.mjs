import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./paths.mjs";
import { prepareClone } from "./setup/prepare.mjs";

await prepareClone({ pages: process.argv[2] === "serve" });
// npm moves into the package to run a script, but paths on the command line are meant from where it was typed.
if (process.env.npm_package_json === join(root, "package.json")) process.chdir(process.env.INIT_CWD ?? root);
// In this process, so that a signal to it reaches the command with nothing in between.
await import(pathToFileURL(join(root, "dist", "cli.js")).href);
