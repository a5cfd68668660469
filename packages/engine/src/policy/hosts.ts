import { lookup } from "node:dns/promises";
import { BlockList, isIP } from "node:net";
import { Problem } from "../protocol/index.ts";

export interface Target {
  host: string;
  port: number;
}

/** A null port stands for every port. */
export interface HostRule {
  host: string;
  port: number | null;
}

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

/** An IPv6 address may have its brackets or not. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(host);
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

export function isListed(rules: HostRule[], target: Target): boolean {
  return rules.some(({ host, port }) => host === target.host && (port ?? target.port) === target.port);
}

/** Null unless the host has addresses and all are public. Connect only to these, or the name could lead elsewhere. */
export async function publicAddressesOf(host: string): Promise<string[] | null> {
  const addresses = (await lookup(host, { all: true }).catch(() => [])).map(({ address }) => address);
  return addresses.length > 0 && addresses.every(isPublicAddress) ? addresses : null;
}
