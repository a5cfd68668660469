import { join } from "node:path";
import { isLoopback, nearestNames } from "@proofloop/engine";
import type { Config } from "../config.ts";
import { Settings } from "../settings.ts";
import { type Finding, findingsOf } from "./finding.ts";

const SHORTEST_SAFE_TOKEN = 16;

function misspelt({ env }: Config): string[] {
  const known = Object.keys(Settings.shape);
  const short = (name: string): string => name.replace("PROOFLOOP_", "");
  return Object.keys(env)
    .filter((name) => name.startsWith("PROOFLOOP_") && !known.includes(name))
    .map((name) => {
      const [nearest] = nearestNames(short(name), known.map(short));
      const meant = known.find((other) => short(other) === nearest);
      return `${name} is not a setting, and is ignored. ${meant ? `Did you mean ${meant}?` : "Remove it."}`;
    });
}

export function checkSettings(config: Config): Finding[] {
  const { ok, warn } = findingsOf("settings");
  const { host, url, token, home } = config;
  const isOpen = !isLoopback(host);
  const staysHere = url !== null && isLoopback(new URL(url).hostname);
  const risks = [
    isOpen &&
      !staysHere &&
      !url?.startsWith("https:") &&
      `It listens on ${host} with no HTTPS, so tokens and keys cross the network in the clear. Put a TLS proxy in front, and set PROOFLOOP_URL to its address.`,
    isOpen &&
      config.metricsPort !== null &&
      `Metrics are served on ${host}, port ${config.metricsPort}, with no token. Let only the scraper reach that port.`,
    token !== undefined &&
      token.length < SHORTEST_SAFE_TOKEN &&
      "PROOFLOOP_TOKEN is short enough to guess. Make one with `openssl rand -hex 32`.",
    config.oldSecrets.length > 0 && "PROOFLOOP_OLD_SECRETS is set. Remove it once every process has the new secret.",
    config.repoRoots.some((root) => `${home}/`.startsWith(join(root, "/"))) &&
      "PROOFLOOP_REPO_ROOTS takes in the data folder, which holds every user's repositories. Name narrower folders.",
    ...misspelt(config),
  ].filter((risk) => risk !== false);
  return risks.length > 0 ? risks.map(warn) : [ok("nothing risky")];
}
