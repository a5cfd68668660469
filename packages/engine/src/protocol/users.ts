import { z } from "zod";

/** In rising order. Only the last two may start or steer work, and only the last may merge. */
export const TrustLevel = z.enum(["observer", "planner", "builder", "shipper"]);
export type TrustLevel = z.infer<typeof TrustLevel>;

/** Who is calling. Another user's task is `not_found`. */
export interface User {
  id: string;
  trustLevel: TrustLevel;
}

/** Whoever holds the server's token. The owner runs the installation, and sees no other user's tasks. */
export const OWNER: User = { id: "owner", trustLevel: "shipper" };

export function isTrustedAs({ trustLevel }: User, level: TrustLevel): boolean {
  return TrustLevel.options.indexOf(trustLevel) >= TrustLevel.options.indexOf(level);
}

const OUTSIDE = "issuer:";

/** The prefix keeps an issuer from naming the owner or a member. */
export function outsideUser(subject: string, trustLevel: TrustLevel): User {
  return { id: `${OUTSIDE}${subject}`, trustLevel };
}

export function isOutsideUser({ id }: User): boolean {
  return id.startsWith(OUTSIDE);
}
