import type {
  ApiToken,
  Invitation,
  InvitationForm,
  JoinForm,
  Member,
  PasswordForm,
  Roster,
  TrustLevel,
  User,
} from "../protocol/index.ts";

/** Members, their invitations and their API tokens. A secret is given out once, and only its hash is kept. */
export interface Accounts {
  roster(): Promise<Roster>;
  /** Replaces any earlier invitation to that address. */
  invite(form: InvitationForm): Promise<Invitation & { secret: string }>;
  /** This and the next two are false when there is no such thing. */
  withdraw(invitationId: string): Promise<boolean>;
  setTrust(memberId: string, trustLevel: TrustLevel): Promise<boolean>;
  /** With their sign-ins, tokens, saved keys, projects and Telegram account. */
  remove(memberId: string): Promise<boolean>;

  tokens(owner: string): Promise<ApiToken[]>;
  createToken(owner: string, name: string): Promise<ApiToken & { secret: string }>;
  revokeToken(owner: string, id: string): Promise<boolean>;
  /** A user who was known earlier, with the trust that they have now. Null for a member who has been removed. */
  current(user: User): Promise<User | null>;
  userOfToken(secret: string): Promise<User | null>;
}

/** Members' passwords and browser sign-ins. Each method that changes a browser's state gives `Set-Cookie` values. */
export interface SignIns {
  /** Uses up the invitation. For someone who is already a member it sets a new password. Throws `unauthorized`. */
  join(form: JoinForm): Promise<string[]>;
  /** Throws `unauthorized`. */
  signIn(form: PasswordForm): Promise<string[]>;
  signOut(headers: Headers): Promise<string[]>;
  memberOf(headers: Headers): Promise<Member | null>;
}

export interface SignInSettings {
  secret: string;
  cookiePrefix: string;
}
