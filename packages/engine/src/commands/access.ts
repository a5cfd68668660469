import type { Access } from "../engine.ts";
import { isOutsideUser, Problem } from "../protocol/index.ts";
import { type Installation, requireOwner } from "./installation.ts";

const MOST_TOKENS = 100;

async function requireFound(change: (id: string) => Promise<boolean>, id: string, what: string): Promise<void> {
  if (/^[\w-]{1,64}$/.test(id) && (await change(id))) return;
  throw new Problem("not_found", `There is no ${what} with that id. It may have been removed already.`);
}

export function createAccess({ store: { accounts } }: Installation): Access {
  return {
    async roster(user) {
      requireOwner(user, "see the members");
      return accounts.roster();
    },
    async invite(user, form) {
      requireOwner(user, "invite members");
      return accounts.invite(form);
    },
    async withdraw(user, id) {
      requireOwner(user, "withdraw an invitation");
      await requireFound(accounts.withdraw, id, "invitation");
    },
    async setTrust(user, id, trustLevel) {
      requireOwner(user, "change a member's trust level");
      await requireFound((member) => accounts.setTrust(member, trustLevel), id, "member");
    },
    async removeMember(user, id) {
      requireOwner(user, "remove a member");
      await requireFound(accounts.remove, id, "member");
    },

    tokens: (user) => accounts.tokens(user.id),
    async createToken(user, { name }) {
      if (isOutsideUser(user)) {
        throw new Problem(
          "forbidden",
          "An API token would outlive the issuer's JWT. Get a new JWT from the issuer instead.",
        );
      }
      if ((await accounts.tokens(user.id)).length >= MOST_TOKENS) {
        throw new Problem("conflict", `You have ${MOST_TOKENS} tokens, which is the most. Revoke one first.`);
      }
      return accounts.createToken(user.id, name);
    },
    revokeToken: (user, id) => requireFound((token) => accounts.revokeToken(user.id, token), id, "token"),
  };
}
