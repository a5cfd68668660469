import { authorityOf, type HostRule, isListed, publicAddressesOf, type Target } from "../../policy/hosts.ts";

export const HOSTS_SETTING = "PROOFLOOP_SANDBOX_HOSTS";
export const REPOSITORY_SETTING = "`hosts` in .proofloop/config.yaml";

export interface Allowlist {
  /** The built-in hosts, the worker's mirrors and the operator's hosts, wherever they lead. */
  trusted: HostRule[];
  /** A repository's hosts, which must lead to public addresses. */
  requested: HostRule[];
}

/** npm's registry is not among them, because npm is asked for it. */
const PUBLIC_HOSTS = [
  "github.com",
  "api.github.com",
  "codeload.github.com",
  "raw.githubusercontent.com",
  "objects.githubusercontent.com",
  "release-assets.githubusercontent.com",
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

export function onWebPorts(host: string): HostRule[] {
  return [80, 443].map((port) => ({ host, port }));
}

export const BUILT_IN: HostRule[] = PUBLIC_HOSTS.flatMap(onWebPorts);

/** `addresses` are the ones that were checked, and so the only ones to connect to. */
export type Admission = { addresses: string[] | null } | { refusal: string };

export async function admit({ trusted, requested }: Allowlist, target: Target): Promise<Admission> {
  if (isListed(trusted, target)) return { addresses: null };
  const refused = `Proofloop's sandbox may not reach ${authorityOf(target)}.`;
  if (!isListed(requested, target))
    return { refusal: `${refused} Add it to ${REPOSITORY_SETTING} or to ${HOSTS_SETTING}.` };
  const addresses = await publicAddressesOf(target.host);
  if (addresses) return { addresses };
  return { refusal: `${refused} It has no public address, so only ${HOSTS_SETTING} can allow it.` };
}
