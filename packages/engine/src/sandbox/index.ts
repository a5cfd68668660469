import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Sandboxes } from "../ports/sandbox.ts";
import { Problem, type SandboxKind } from "../protocol/index.ts";
import { startSandbox } from "./client.ts";
import { UNATTENDED } from "./environment.ts";
import type { KindOptions, SandboxLimits } from "./kinds/kind.ts";
import { noneKind } from "./kinds/none.ts";
import { createProxy } from "./network/proxy.ts";

export const DEFAULT_SANDBOX_LIMITS: SandboxLimits = {
  memoryBytes: 4 * 1024 ** 3,
  processes: 2048,
  cpus: 4,
  diskBytes: 10 * 1024 ** 3,
};

export interface SandboxOptions extends KindOptions {
  choice: "auto" | SandboxKind;
  /** The operator's consent, which lets `auto` fall back to `none`. */
  allowNone(): Promise<boolean>;
  /** The operator's extra hosts, each `host` or `host:port`. */
  hosts: string[];
}

export function createSandboxes(options: SandboxOptions): Sandboxes {
  const none = noneKind(options);
  return {
    status: async () => ({ kind: "none", obstacles: [] }),
    async open(spec) {
      for (const name of ["work", "home", "tmp"]) await mkdir(join(spec.folder, name), { recursive: true });
      const enclosure = await none.prepare(spec);
      if ("cause" in enclosure || options.choice !== "none") throw new Problem("sandbox_unavailable", "No sandbox.");
      const env = { ...UNATTENDED, HOME: enclosure.paths.home, ...enclosure.env, ...spec.env };
      const setup = { env, diskBytes: options.limits.diskBytes, forwardedPorts: [] };
      const { instance } = options;
      return startSandbox({ kind: "none", instance, enclosure, proxy: createProxy(), setup, async afterClose() {} });
    },
    reap: none.reap,
  };
}
