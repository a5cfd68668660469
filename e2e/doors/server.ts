import { TOKEN } from "../support/product.ts";
import type { Door } from "./door.ts";

const WRONG_KEY = { provider: "anthropic", key: "made-up-and-wrong" };

export const serverDoors: Door[] = [
  ["GET /health", null, "open"],
  ["GET /openapi.json", null, "open"],
  ["POST /login", null, "open", null, { token: TOKEN }],
  ["POST /join", null, "open", null, {}],
  ["POST /logout", null, "open"],
  ["GET /metrics", null, "owner"],
  ["GET /me", null, "anyUser"],

  ["GET /keys", "overview", "anyUser"],
  ["POST /keys", "connectProvider", "anyUser", null, WRONG_KEY],
  ["DELETE /keys/{id}", null, "anyUser", "provider"],
  [null, "disconnectProvider", "anyUser", null, "xai"],
  [null, "consentToNoSandbox", "owner", null, false],
  [null, "preferredModel", "anyUser"],
  [null, "preferModel", "anyUser", null, { model: null }],
  [null, "repositories", "anyUser"],
  [null, "saveRepository", "startsWork", null, { location: "not a repository" }],
  [null, "forgetRepository", "anyUser", null, { location: "/none-such" }],
  ["GET /github", "github", "anyUser"],
  ["POST /github", "connectGitHub", "anyUser", null, { token: "" }],
  ["DELETE /github", "disconnectGitHub", "anyUser"],
];
