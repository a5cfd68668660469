import { randomBytes } from "node:crypto";
import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { submitWork } from "./support/agents.ts";
import { askPreview } from "./support/preview.ts";
import { TOKEN } from "./support/product.ts";
import { testTeam } from "./support/team.ts";

const MIRROR = {
  "server.js": `require("node:http").createServer((request, response) => request.pipe(response.setHeader("x-cookie", String(request.headers.cookie)))).listen(0);`,
  ".proofloop/config.yaml": "preview:\n  command: node server.js\n",
};

test("in a team an ended task's server is started on a worker, and megabytes cross Redis whole", async (context) => {
  const team = await testTeam(context);
  const { product, agents } = team;
  const worker = await team.addWorker();
  const { task } = agents.cast({ executor: [submitWork()] });
  const id = await product.start({ task, repo: temporaryRepository(MIRROR), workflow: "quick", review: false });
  await product.settled(id);
  const { ports } = await product.call(`POST /agent/task/${id}/preview`, {});
  const { url } = await product.call(`POST /agent/task/${id}/preview/link`, { port: ports[0], path: "/a b?c" });
  const { headers } = await askPreview(url);
  expect(headers.location).toBe("/a%20b?c");

  const [origin, body] = [new URL(url).origin, randomBytes(5_000_000)];
  const cookie = `${headers["set-cookie"][0].split(";")[0]}; proofloop-1a2b=owner; own=1`;
  const echo = await askPreview(origin, { cookie }, body);
  expect([echo.headers["x-cookie"], echo.body.equals(body)]).toEqual(["own=1", true]);
  expect((await askPreview(`${origin}/api/health`)).status).toBe(403);
  await worker.kill("SIGKILL");
  expect(String((await askPreview(origin, { cookie })).body)).toContain("sandbox is closed");

  const signedIn = await fetch(`${product.url}/api/login`, {
    method: "POST",
    body: JSON.stringify({ token: TOKEN }),
  });
  const signOut = (headers) => fetch(`${product.url}/api/logout`, { method: "POST", headers });
  await signOut({});
  expect((await askPreview(origin, { cookie })).status).toBe(502);
  await signOut({ cookie: signedIn.headers.getSetCookie()[0].split(";")[0] });
  expect([(await askPreview(origin, { cookie })).status, (await askPreview(url)).status]).toEqual([403, 403]);
  const fresh = await product.call(`POST /agent/task/${id}/preview/link`, { port: ports[0] });
  expect((await askPreview(fresh.url)).status).toBe(303);
  expect(team.output()).not.toContain('"fault"');
});
