import { isIP, type LookupFunction } from "node:net";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isLoopback, publicAddressesOf, targetOf } from "../policy/hosts.ts";

async function requirePublic(host: string): Promise<string[]> {
  const addresses = await publicAddressesOf(host);
  if (addresses) return addresses;
  throw new Error(`${host} has no public address. The server's operator can allow it in PROOFLOOP_TRUSTED_HOSTS.`);
}

/** Connects to the very addresses that it checked, so a name can't pass the check and then lead elsewhere. */
const publicLookup: LookupFunction = (host, _options, done) => {
  requirePublic(host).then(
    (addresses) =>
      done(
        null,
        addresses.map((address) => ({ address, family: isIP(address) })),
      ),
    (error) => done(error, []),
  );
};

function hasProxy(): boolean {
  return Object.entries(process.env).some(([name, value]) => /^https?_proxy$/i.test(name) && value);
}

/** Picks the way out for a request. The machine's proxy settings hold for every host but loopback. */
export function createOutbound(
  limits: Agent.Options,
): (url: URL, reach: { publicOnly?: boolean }) => Promise<Dispatcher> {
  const direct = new Agent(limits);
  const guarded = new Agent({ ...limits, autoSelectFamily: true, connect: { lookup: publicLookup } });
  let proxied: Dispatcher | undefined;
  return async (url, { publicOnly }) => {
    // Checked here too, because a literal address is never looked up, and a proxy looks names up by itself.
    if (publicOnly) await requirePublic(targetOf(url).host);
    if (isLoopback(url.hostname) || !hasProxy()) return publicOnly ? guarded : direct;
    proxied ??= new EnvHttpProxyAgent(limits);
    return proxied;
  };
}
