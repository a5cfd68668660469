import { PairingCode, Problem, TelegramChange, TelegramStatus, TelegramUpdate } from "@proofloop/engine/protocol";
import { getHost } from "../../host.ts";
import { readBody } from "../body.ts";
import { Nothing, openRoute, type Route, route } from "../route.ts";

const SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token";

export const telegramRoutes: Route[] = [
  route(
    { is: "GET /telegram", summary: "How the bot is doing, and your pairing with it", gives: { 200: TelegramStatus } },
    ({ engine, user }) => engine.telegram.status(user),
  ),
  route(
    {
      is: "POST /telegram/code",
      summary: "Make a one-time code that pairs a Telegram account with you",
      gives: { 201: PairingCode },
    },
    ({ engine, user }) => engine.telegram.issueCode(user),
  ),
  route(
    {
      is: "PATCH /telegram",
      summary: "Choose your verbosity, repository or project",
      body: TelegramChange,
      keepsNulls: true,
      gives: { 200: TelegramStatus },
    },
    ({ engine, user, body }) => engine.telegram.configure(user, body),
  ),
  route(
    { is: "DELETE /telegram", summary: "Unpair your Telegram account", gives: { 200: Nothing } },
    ({ engine, user }) => engine.telegram.unpair(user),
  ),
  openRoute(
    {
      is: "POST /telegram/webhook",
      summary: "For Telegram alone: one update",
      headers: { [SECRET_HEADER]: "The secret that the server gave Telegram." },
      gives: { 200: Nothing },
    },
    async ({ engine, request }) => {
      if (!getHost().isWebhookSecret(request.headers.get(SECRET_HEADER) ?? ""))
        throw new Problem("unauthorized", "Only Telegram may call this route.");
      await engine.telegram.receive(await readBody(request, TelegramUpdate));
    },
  ),
];
