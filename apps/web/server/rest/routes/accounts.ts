import {
  ApiToken,
  Invitation,
  InvitationForm,
  JoinForm,
  Member,
  PasswordForm,
  Removal,
  Roster,
  TokenForm,
} from "@proofloop/engine/protocol";
import { z } from "zod";
import { getHost } from "../../host.ts";
import { Nothing, openRoute, type Route, route } from "../route.ts";

const gives = { 200: Nothing };
const shownOnce = { secret: z.string() };

function withCookies(cookies: string[]): Response {
  return Response.json({}, { headers: cookies.map((cookie): [string, string] => ["set-cookie", cookie]) });
}

export const accountRoutes: Route[] = [
  openRoute(
    {
      is: "POST /login",
      summary: "Sign a browser in, with the owner's token or a member's password",
      body: z.union([PasswordForm, z.object({ token: z.string().trim() })]),
      gives,
    },
    async ({ body, request }) => withCookies(await getHost().signIn(body, request)),
  ),
  openRoute(
    { is: "POST /join", summary: "Accept an invitation, and sign in", body: JoinForm, gives },
    async ({ body, request }) => withCookies(await getHost().signIn(body, request)),
  ),
  openRoute({ is: "POST /logout", summary: "Sign a browser out", gives }, async ({ request }) =>
    withCookies(await getHost().signOut(request)),
  ),
  route(
    {
      is: "GET /me",
      summary: "Who you are, and how far you are trusted",
      gives: { 200: Member.partial({ name: true, email: true }) },
    },
    async ({ user }) => user,
  ),

  route(
    { is: "GET /tokens", summary: "List your API tokens", gives: { 200: z.object({ tokens: z.array(ApiToken) }) } },
    async ({ engine, user }) => ({ tokens: await engine.access.tokens(user) }),
  ),
  route(
    {
      is: "POST /tokens",
      summary: "Make an API token, whose secret is shown this once",
      body: TokenForm,
      gives: { 201: ApiToken.extend(shownOnce) },
    },
    ({ engine, user, body }) => engine.access.createToken(user, body),
  ),
  route({ is: "DELETE /tokens/{id}", summary: "Revoke an API token", gives }, ({ engine, user, id }) =>
    engine.access.revokeToken(user, id),
  ),

  route(
    { is: "GET /members", summary: "List members and open invitations, as the owner", gives: { 200: Roster } },
    ({ engine, user }) => engine.access.roster(user),
  ),
  route(
    {
      is: "PATCH /members/{id}",
      summary: "Change a member's trust level, as the owner",
      body: Member.pick({ trustLevel: true }),
      gives,
    },
    ({ engine, user, id, body }) => engine.access.setTrust(user, id, body.trustLevel),
  ),
  route(
    {
      is: "DELETE /members/{id}",
      summary: "Remove a member with their tokens and keys, as the owner",
      query: Removal,
      gives,
    },
    ({ engine, user, id, query }) => engine.access.removeMember(user, id, query),
  ),
  route(
    {
      is: "POST /invitations",
      summary: "Invite someone, as the owner. They open `/join#invitation=SECRET`",
      body: InvitationForm,
      gives: { 201: Invitation.extend(shownOnce) },
    },
    ({ engine, user, body }) => engine.access.invite(user, body),
  ),
  route(
    { is: "DELETE /invitations/{id}", summary: "Withdraw an invitation, as the owner", gives },
    ({ engine, user, id }) => engine.access.withdraw(user, id),
  ),
];
