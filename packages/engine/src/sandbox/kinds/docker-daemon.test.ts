import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { onLoopback } from "../../testing/loopback.ts";
import { ensureImage, reachDaemon } from "./docker-daemon.ts";

/** A real daemon gets this far only with a registry to pull from. */
async function pullWith(lastRow) {
  const pulls = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    if (pathname === "/info") return response.end('{"NCPU": 1}');
    if (pathname !== "/images/create") return response.writeHead(404).end('{"message": "No such image"}');
    pulls.push(Object.fromEntries(searchParams));
    response.end([{ status: "Pulling fs layer" }, lastRow].map((row) => `${JSON.stringify(row)}\r\n`).join(""));
  });
  const { url, close } = await onLoopback(server);
  onTestFinished(close);
  const { docker } = await reachDaemon({ DOCKER_HOST: url.replace("http", "tcp") });
  await ensureImage(docker, "node", new AbortController().signal);
  return pulls;
}

test("a pull names one tag, since with none the daemon would fetch them all", async () => {
  expect(await pullWith({ status: "Downloaded newer image" })).toEqual([{ fromImage: "node", tag: "latest" }]);
});

test("a pull that fails after its answer began says why", async () => {
  await expect(pullWith({ errorDetail: { message: "no space left on device" } })).rejects.toThrow("no space left");
});
