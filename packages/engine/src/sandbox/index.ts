import { resolve } from "node:path";
import { parseHosts } from "../policy/hosts.ts";
import type { Sandbox, Sandboxes, SandboxSpec, SandboxStatus } from "../ports/sandbox.ts";
import { Problem, SandboxKind } from "../protocol/index.ts";
import { startSandbox } from "./client.ts";
import { ATTENDED, commandEnvironment, UNATTENDED } from "./environment.ts";
import { bubblewrapKind } from "./kinds/bubblewrap.ts";
import { dockerKind } from "./kinds/docker.ts";
import { furnish } from "./kinds/folder.ts";
import type { Enclosure, Kind, KindOptions, Obstacle, SandboxLimits } from "./kinds/kind.ts";
import { noneKind } from "./kinds/none.ts";
import { isObstacle } from "./kinds/probe.ts";
import { BUILT_IN, HOSTS_SETTING, REPOSITORY_SETTING } from "./network/hosts.ts";
import { createProxy } from "./network/proxy.ts";
import { type NetworkSettings, readNetworkSettings } from "./network/settings.ts";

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

const NO_CONSENT: Obstacle = {
  cause: "Running commands without a sandbox has not been allowed.",
  fix: "Allow it on the start page, or set PROOFLOOP_SANDBOX=none.",
};

/** Throws `invalid_input` when one of `options.hosts` is no host. */
export function createSandboxes(options: SandboxOptions): Sandboxes {
  const { instance, choice, limits } = options;
  const operatorHosts = parseHosts(options.hosts, HOSTS_SETTING);
  const candidates = choice === "auto" ? SandboxKind.options : [choice];
  const kinds: Record<SandboxKind, Kind> = {
    docker: dockerKind(options),
    bubblewrap: bubblewrapKind(options),
    none: noneKind(options),
  };
  // Asking npm takes longer than opening a sandbox, so it starts now. A fault in the settings surfaces in `open`.
  const networkSettings: Promise<NetworkSettings> = readNetworkSettings(options.env);
  networkSettings.catch(() => {});

  async function lacksConsent(kind: SandboxKind): Promise<boolean> {
    return kind === "none" && choice === "auto" && !(await options.allowNone());
  }

  async function status(): Promise<SandboxStatus> {
    const obstacles: SandboxStatus["obstacles"] = [];
    for (const kind of candidates) {
      if (await lacksConsent(kind)) break;
      const obstacle = await kinds[kind].obstacle();
      if (!obstacle) return { kind, obstacles };
      obstacles.push({ kind, ...obstacle });
    }
    return { kind: null, obstacles };
  }

  async function enclose(spec: SandboxSpec): Promise<{ kind: SandboxKind; enclosure: Enclosure }> {
    const reasons: string[] = [];
    for (const kind of candidates) {
      const enclosure = (await lacksConsent(kind)) ? NO_CONSENT : await kinds[kind].prepare(spec);
      if (!isObstacle(enclosure)) return { kind, enclosure };
      reasons.push(`${enclosure.cause} ${enclosure.fix}`);
    }
    throw new Problem("sandbox_unavailable", ["No sandbox is available.", ...reasons].join("\n"));
  }

  async function open(spec: SandboxSpec): Promise<Sandbox> {
    spec.signal.throwIfAborted();
    const folder = resolve(spec.folder);
    const requested = parseHosts(spec.hosts, REPOSITORY_SETTING);
    const network = await networkSettings;
    await furnish(folder, network.certificates);
    const { kind, enclosure } = await enclose({ ...spec, folder });
    const trusted = [...BUILT_IN, ...network.npmDefault, ...network.mirrors, ...operatorHosts];
    const proxy = createProxy({ trusted, requested }, network.upstream);
    const env = { ...commandEnvironment(enclosure, network), ...spec.env };
    const setup = {
      env: { ...UNATTENDED, ...env },
      shellEnv: { ...env, ...ATTENDED },
      diskBytes: limits.diskBytes,
      // A plain process shares the worker's loopback address.
      forwardedPorts: kind === "none" ? [] : proxy.forwardedPorts,
    };
    const sandbox = await startSandbox({ kind, instance, folder, enclosure, proxy, setup });
    if (spec.signal.aborted) await sandbox.close();
    spec.signal.throwIfAborted();
    return sandbox;
  }

  return {
    status,
    open,
    desktopObstacle: (kind, spec) => kinds[kind].desktopObstacle(spec),
    async reap() {
      // A container that the daemon won't give up must not keep the server from starting. The next start tries again.
      if (candidates.includes("docker")) await kinds.docker.reap().catch(() => {});
      // Processes go first, whichever kind they ran in, because a control group can't be removed while it holds any.
      await kinds.none.reap();
      await kinds.bubblewrap.reap();
    },
  };
}
