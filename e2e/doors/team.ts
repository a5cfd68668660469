import { type Door, NEW_TASK } from "./door.ts";

export const INVITATION = { email: "invited@example.test" };

export const teamDoors: Door[] = [
  ["POST /batches", null, "startsWork", null, { tasks: [NEW_TASK] }],
  ["GET /batches", "batches", "anyUser", null, {}],
  ["GET /batches/{id}", "batch", "own", "batch", {}],
  ["GET /batches/{id}/results", null, "own", "batch"],
  ["POST /batches/{id}/cancel", "cancelBatch", "own", "batch", {}],
  ["POST /batches/{id}/retry", "retryBatch", "ownWork", "batch", {}],
  ["POST /dream-build", null, "job", null, { jobId: "job", specMarkdown: "x", callbackUrl: "http://127.0.0.1:1/" }],

  ["GET /tokens", "tokens", "anyUser"],
  ["POST /tokens", "createToken", "notIssuers", null, { name: "more" }],
  ["DELETE /tokens/{id}", "revokeToken", "others", "token", {}],
  ["GET /members", "roster", "owner"],
  ["PATCH /members/{id}", "setTrust", "owner", "member", { trustLevel: "shipper" }],
  ["DELETE /members/{id}", "removeMember", "owner", "spareMember", {}],
  ["POST /invitations", "invite", "owner", null, INVITATION],
  ["DELETE /invitations/{id}", "withdraw", "owner", "invitation", {}],
];
