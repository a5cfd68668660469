import { lookup } from "node:dns/promises";
import { Problem } from "../protocol/index.ts";
import { authorityOf, type HostRule, isListed, isPublicAddress, type Target, targetOf } from "./hosts.ts";

/** Which addresses that users supply the server may reach: public ones, and the private ones that its operator lists. */
export interface AddressPolicy {
  isTrusted(where: URL | Target): boolean;
  /**
   * Throws `invalid_input` for an address that is known to be refused, so that its sender hears of it at once.
   * A name can change where it leads, so whoever connects must still hold to public addresses.
   */
  check(where: URL | Target, subject: string): Promise<void>;
}

function privateAddress(target: Target, subject: string): Problem {
  const authority = authorityOf(target);
  return new Problem(
    "invalid_input",
    `${subject} leads to ${authority}, which is a private address. The server's operator can allow it by adding ${authority} to PROOFLOOP_TRUSTED_HOSTS.`,
  );
}

export function createAddressPolicy(trusted: HostRule[]): AddressPolicy {
  const asTarget = (where: URL | Target): Target => (where instanceof URL ? targetOf(where) : where);
  const isTrusted: AddressPolicy["isTrusted"] = (where) => isListed(trusted, asTarget(where));
  return {
    isTrusted,
    async check(where, subject) {
      if (isTrusted(where)) return;
      const target = asTarget(where);
      // A name that doesn't resolve now may do so by the time that it is needed.
      const addresses = await lookup(target.host, { all: true }).catch(() => []);
      if (!addresses.every(({ address }) => isPublicAddress(address))) throw privateAddress(target, subject);
    },
  };
}
