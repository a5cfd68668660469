import type { Access } from "../api/access.ts";
import { isOutsideUser, OWNER, Problem, type Removal, type User } from "../protocol/index.ts";
import { cancelEach } from "./batches.ts";
import { type Installation, requireOwner } from "./installation.ts";
import { removeTask } from "./remove.ts";

const MOST_TOKENS = 100;

async function requireFound(change: (id: string) => Promise<boolean>, id: string, what: string): Promise<void> {
  if (/^[\w-]{1,64}$/.test(id) && (await change(id))) return;
  throw new Problem("not_found", `There is no ${what} with that id. It may have been removed already.`);
}

/** Nobody else could stop these, and with the member's keys gone they would run on the server's. */
async function endTasksOf(installation: Installation, member: User, removal: Removal): Promise<void> {
  for (let cursor: number | undefined, more = true; more; ) {
    const { tasks, nextCursor } = await installation.store.runs.list(member.id, { cursor, limit: 200 });
    await cancelEach(installation, member, tasks);
    if (removal.tasks === "delete") for (const { id } of tasks) await removeTask(installation, member, id);
    [cursor, more] = [Number(nextCursor), nextCursor !== null];
  }
}

export function createAccess(installation: Installation): Access {
  const { accounts, runs } = installation.store;
  /** So that the tasks of one who was removed earlier, or by a call that was cut short, can still be deleted. */
  const hasLeftTasks = async (id: string): Promise<boolean> =>
    id !== OWNER.id && (await runs.list(id, { limit: 1 })).tasks.length > 0;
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
    async removeMember(user, id, removal) {
      requireOwner(user, "remove a member");
      const remove = async (member: string): Promise<boolean> =>
        (await accounts.remove(member)) || (removal.tasks === "delete" && hasLeftTasks(member));
      await requireFound(remove, id, "member");
      await endTasksOf(installation, { id, trustLevel: "observer" }, removal);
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
