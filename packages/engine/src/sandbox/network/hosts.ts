import { lookup } from "node:dns/promises";
import { BlockList, isIP } from "node:net";
import { Problem } from "../../protocol/index.ts";

export const HOSTS_SETTING = "PROOFLOOP_SANDBOX_HOSTS";
export const REPOSITORY_SETTING = "`hosts` in .proofloop/config.yaml";

export interface Target {
  host: string;
  port: number;
}

/** A null port stands for every port. */
export interface HostRule {
  host: string;
  port: number | null;
}

export interface Allowlist {
  /** The built-in hosts, the worker's mirrors and the operator's hosts, wherever they lead. */
  trusted: HostRule[];
  /** A repository's hosts, which must lead to public addresses. */
  requested: HostRule[];
}

const PUBLIC_HOSTS = [
  "github.com",
  "api.github.com",
  "codeload.github.com",
  "raw.githubusercontent.com",
  "objects.githubusercontent.com",
  "release-assets.githubusercontent.com",
  "registry.npmjs.org",
  "registry.yarnpkg.com",
  "repo.yarnpkg.com",
  "pypi.org",
  "files.pythonhosted.org",
  "proxy.golang.org",
  "sum.golang.org",
  "crates.io",
  "index.crates.io",
  "static.crates.io",
];
export const BUILT_IN: HostRule[] = PUBLIC_HOSTS.flatMap((host) => [80, 443].map((port) => ({ host, port })));

const NOT_PUBLIC = new BlockList();
for (const range of [
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"],
  ...["192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3"],
  ...["::/96", "64:ff9b::/32", "2002::/16", "fc00::/7", "fe80::/9", "ff00::/8"],
]) {
  const [network = "", prefix] = range.split("/");
  NOT_PUBLIC.addSubnet(network, Number(prefix), familyOf(network));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

export function isPublicAddress(address: string): boolean {
  return !NOT_PUBLIC.check(address, familyOf(address));
}

export function targetOf(url: URL): Target {
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return { host: url.hostname.replace(/^\[|\]$|\.$/g, ""), port };
}

export function authorityOf({ host, port }: Target): string {
  return `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
}

/** Null unless the text is `host` or `host:port`. */
export function parseHost(text: string): HostRule | null {
  const [, name, port] = /^([\p{L}\d_.-]{1,253}|\[[\da-f:.]+\])(?::(\d+))?$/iu.exec(text.trim()) ?? [];
  if (!name || !URL.canParse(`http://${name}:${port ?? 80}`)) return null;
  return { host: targetOf(new URL(`http://${name}`)).host, port: port ? Number(port) : null };
}

export function parseHosts(entries: string[], setting: string): HostRule[] {
  return entries
    .filter((entry) => entry.trim() !== "")
    .map((entry) => {
      const rule = parseHost(entry);
      if (rule) return rule;
      const fix = "Write `host` or `host:port`, with no scheme, path or wildcard.";
      throw new Problem("invalid_input", `${JSON.stringify(entry)} in ${setting} is not a host. ${fix}`);
    });
}

/** `addresses` are the ones that were checked, and so the only ones to connect to. */
export type Admission = { addresses: string[] | null } | { refusal: string };

export async function admit({ trusted, requested }: Allowlist, target: Target): Promise<Admission> {
  const matches = ({ host, port }: HostRule): boolean => host === target.host && (port ?? target.port) === target.port;
  if (trusted.some(matches)) return { addresses: null };
  const refused = `Proofloop's sandbox may not reach ${authorityOf(target)}.`;
  if (!requested.some(matches))
    return { refusal: `${refused} Add it to ${REPOSITORY_SETTING} or to ${HOSTS_SETTING}.` };
  const addresses = (await lookup(target.host, { all: true }).catch(() => [])).map(({ address }) => address);
  if (addresses.length > 0 && addresses.every(isPublicAddress)) return { addresses };
  return { refusal: `${refused} It has no public address, so only ${HOSTS_SETTING} can allow it.` };
}
