import { createRequire } from "node:module";
import { dirname } from "node:path";
import { INSIDE, type Mount } from "./folder.ts";

const MODULE = `@lydell/node-pty-linux-${process.arch}/pty.node`;

/** node-pty's native part, where the runner's `require` finds it. Without it everything works but shells. */
export function ptyMounts(): Mount[] {
  try {
    const from = createRequire(import.meta.url).resolve(MODULE);
    return [{ from, to: `${dirname(INSIDE.runner)}/node_modules/${MODULE}` }];
  } catch {
    return [];
  }
}
