import { GitHubConnection, GitHubForm, Task } from "@proofloop/engine/protocol";
import { z } from "zod";
import { Nothing, type Route, route } from "../route.ts";

export const githubRoutes: Route[] = [
  route(
    {
      is: "GET /github",
      summary: "Which token your tasks reach GitHub with",
      gives: { 200: z.object({ connection: GitHubConnection.nullable() }) },
    },
    async ({ engine, user }) => ({ connection: await engine.github(user) }),
  ),
  route(
    {
      is: "POST /github",
      summary: "Test a GitHub token, and save it encrypted",
      body: GitHubForm,
      gives: { 200: GitHubConnection },
    },
    ({ engine, user, body }) => engine.connectGitHub(user, body),
  ),
  route(
    { is: "DELETE /github", summary: "Forget your saved GitHub token", gives: { 200: Nothing } },
    ({ engine, user }) => engine.disconnectGitHub(user),
  ),
  route(
    {
      is: "POST /agent/task/{id}/merge",
      summary: "Merge a complete task's pull request, as a shipper",
      gives: { 200: Task },
    },
    ({ engine, user, id }) => engine.merge(user, id),
  ),
];
