import type {
  ApiToken,
  Invitation,
  InvitationForm,
  Removal,
  Roster,
  TokenForm,
  TrustLevel,
  User,
} from "../protocol/index.ts";

/** Who may come in. Members are the owner's to manage, and API tokens each user's own. */
export interface Access {
  roster(user: User): Promise<Roster>;
  invite(user: User, form: InvitationForm): Promise<Invitation & { secret: string }>;
  withdraw(user: User, invitationId: string): Promise<void>;
  setTrust(user: User, memberId: string, trustLevel: TrustLevel): Promise<void>;
  removeMember(user: User, memberId: string, removal: Removal): Promise<void>;

  tokens(user: User): Promise<ApiToken[]>;
  createToken(user: User, form: TokenForm): Promise<ApiToken & { secret: string }>;
  revokeToken(user: User, tokenId: string): Promise<void>;
}
