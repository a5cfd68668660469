import { prismaAdapter } from "better-auth/adapters/prisma";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import type { SignInSettings, SignIns } from "../ports/accounts.ts";
import { Member, Problem } from "../protocol/index.ts";
import { hashOf } from "./accounts.ts";
import type { PrismaClient } from "./generated/client.ts";

const SIGN_IN_SECONDS = 30 * 24 * 3600;

/** better-auth's own routes are never served, so the only way to an account is an invitation. */
export function betterAuthSignIns(prisma: PrismaClient, { secret, cookiePrefix }: SignInSettings): SignIns {
  const auth = betterAuth({
    secret,
    baseURL: "http://localhost",
    database: prismaAdapter(prisma, { provider: "postgresql" }),
    emailAndPassword: { enabled: true, autoSignIn: false },
    user: { additionalFields: { trustLevel: { type: "string", input: false, required: false } } },
    session: { expiresIn: SIGN_IN_SECONDS, disableSessionRefresh: true },
    advanced: { cookiePrefix, useSecureCookies: false, defaultCookieAttributes: { sameSite: "strict" } },
    telemetry: { enabled: false },
    logger: { disabled: true },
  });

  const signIn: SignIns["signIn"] = async (body) => {
    try {
      return (await auth.api.signInEmail({ body, returnHeaders: true })).headers.getSetCookie();
    } catch (error) {
      if (!isAPIError(error) || error.statusCode >= 500) throw error;
      throw new Problem(
        "unauthorized",
        "The email address or the password is wrong. For a new password, ask the server's owner to invite you again.",
      );
    }
  };

  async function setPassword(userId: string, password: string): Promise<void> {
    const context = await auth.$context;
    await context.internalAdapter.updatePassword(userId, await context.password.hash(password));
    await prisma.session.deleteMany({ where: { userId } });
  }

  return {
    signIn,
    async join({ invitation, name, password }) {
      const [invited] = await prisma.$queryRaw<{ email: string; trustLevel: string }[]>`
        DELETE FROM "Invitation" WHERE hash = ${hashOf(invitation)} AND "expiresAt" > now() RETURNING email, "trustLevel"`;
      if (!invited) {
        throw new Problem(
          "unauthorized",
          "That invitation has been used, withdrawn or has expired. Ask the server's owner for a new one.",
        );
      }
      const { email, trustLevel } = invited;
      const known = await prisma.user.findUnique({ where: { email } });
      if (known) await setPassword(known.id, password);
      else await auth.api.signUpEmail({ body: { email, name, password } });
      await prisma.user.update({ where: { email }, data: { name, trustLevel } });
      return signIn({ email, password });
    },
    signOut: async (headers) => (await auth.api.signOut({ headers, returnHeaders: true })).headers.getSetCookie(),
    async memberOf(headers) {
      const found = await auth.api.getSession({ headers });
      return found && Member.parse(found.user);
    },
  };
}
