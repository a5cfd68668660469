import { z } from "zod";
import { Line } from "./requests.ts";
import { TrustLevel } from "./users.ts";

const Email = z.string().trim().toLowerCase().pipe(z.email("must be an email address").max(254));
const ShortName = Line.max(100);

export const PasswordForm = z.object({ email: Email, password: z.string().max(128) });
export type PasswordForm = z.infer<typeof PasswordForm>;

export const JoinForm = z.object({
  invitation: z.string().trim().max(200),
  name: ShortName,
  password: z.string().min(12, "must have 12 characters or more").max(128),
});
export type JoinForm = z.infer<typeof JoinForm>;

export const InvitationForm = z.object({ email: Email, trustLevel: TrustLevel.default("builder") });
export type InvitationForm = z.infer<typeof InvitationForm>;

export const Invitation = z.object({
  id: z.string(),
  email: z.string(),
  trustLevel: TrustLevel,
  expiresAt: z.number(),
});
export type Invitation = z.infer<typeof Invitation>;

export const Member = z.object({ id: z.string(), name: z.string(), email: z.string(), trustLevel: TrustLevel });
export type Member = z.infer<typeof Member>;

export const Removal = z.object({
  tasks: z
    .enum(["keep", "delete"])
    .default("keep")
    .describe("The member's tasks are cancelled either way. `delete` also deletes them, with their logs and files."),
});
export type Removal = z.infer<typeof Removal>;

export const Roster = z.object({ members: z.array(Member), invitations: z.array(Invitation) });
export type Roster = z.infer<typeof Roster>;

export const TokenForm = z.object({ name: ShortName });
export type TokenForm = z.infer<typeof TokenForm>;

export const ApiToken = z.object({ id: z.string(), name: z.string(), ending: z.string(), createdAt: z.number() });
export type ApiToken = z.infer<typeof ApiToken>;
