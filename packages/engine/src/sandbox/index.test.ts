import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../testing/folders.ts";
import { needs } from "../testing/needs.ts";
import { hasBubblewrap, hasDocker, openTestSandbox, runLine, testSandboxes } from "../testing/sandboxes.ts";

const { PATH, HOME, DOCKER_HOST, PROOFLOOP_TEST_IMAGE } = process.env;

const REFUSED_BUBBLEWRAP = `#!/bin/sh
[ "$1" = --help ] || { echo "bwrap: setting up uid map: Permission denied" >&2; exit 1; }`;

const noDaemon = () => `unix://${join(temporaryFolder(), "docker.sock")}`;

/** The name of an image in a registry that has none. */
async function missingImage() {
  let requests = 0;
  const registry = createServer((request, response) => {
    requests++;
    response.writeHead(request.url === "/v2/" ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ errors: [{ code: "MANIFEST_UNKNOWN", message: "manifest unknown" }] }));
  }).listen(0, "127.0.0.1");
  await once(registry, "listening");
  onTestFinished(() => void registry.close().closeAllConnections());
  return { image: `127.0.0.1:${(registry.address() as AddressInfo).port}/missing:1`, requests: () => requests };
}

test("with no sandbox on the machine, auto says how to get one and goes without only after consent", async () => {
  let consent = false;
  const env = { PATH: temporaryFolder(), DOCKER_HOST: noDaemon() };
  const sandboxes = testSandboxes("none", { choice: "auto", env, allowNone: async () => consent });
  expect(await sandboxes.status()).toEqual({
    kind: null,
    obstacles: [
      {
        kind: "docker",
        cause: expect.stringContaining("does not answer"),
        fix: expect.stringContaining("DOCKER_HOST"),
      },
      { kind: "bubblewrap", cause: expect.stringContaining("bubblewrap"), fix: expect.any(String) },
    ],
  });
  await expect(openTestSandbox({}, sandboxes)).rejects.toMatchObject({
    code: "sandbox_unavailable",
    message: expect.stringMatching(/Docker.*bubblewrap.*PROOFLOOP_SANDBOX=none/s),
  });
  consent = true;
  expect((await sandboxes.status()).kind).toBe("none");
  expect((await openTestSandbox({}, sandboxes)).kind).toBe("none");
});

test("a bubblewrap that may not make namespaces gets the fix for Ubuntu", async (context) => {
  needs(context, "Linux", process.platform === "linux");
  const folder = temporaryFolder();
  writeFileSync(join(folder, "bwrap"), REFUSED_BUBBLEWRAP, { mode: 0o755 });
  const { obstacles } = await testSandboxes("bubblewrap", { env: { PATH: `${folder}:${PATH}`, HOME } }).status();
  expect(obstacles).toMatchObject([
    { cause: expect.stringContaining("can't start a sandbox here"), fix: expect.stringContaining("apparmor-profiles") },
  ]);
});

test("a kind that was chosen by name has no fallback", async () => {
  const sandboxes = testSandboxes("docker", {
    env: { PATH, HOME, DOCKER_HOST: noDaemon() },
    allowNone: async () => true,
  });
  await expect(openTestSandbox({}, sandboxes)).rejects.toThrow("Docker does not answer");
});

test("auto takes bubblewrap when Docker does not answer", async (context) => {
  needs(context, "bubblewrap", hasBubblewrap);
  const sandboxes = testSandboxes("none", { choice: "auto", env: { PATH, HOME, DOCKER_HOST: noDaemon() } });
  expect((await openTestSandbox({}, sandboxes)).kind).toBe("bubblewrap");
});

test("auto takes Docker, or bubblewrap when the default image can't be had, and does not pull again at once", async (context) => {
  needs(context, "Docker and bubblewrap", hasDocker && hasBubblewrap);
  expect((await openTestSandbox({}, testSandboxes("none", { choice: "auto" }))).kind).toBe("docker");
  const { image, requests } = await missingImage();
  const sandboxes = testSandboxes("none", { choice: "auto", image });
  expect((await openTestSandbox({}, sandboxes)).kind).toBe("bubblewrap");
  const asked = requests();
  expect((await openTestSandbox({}, sandboxes)).kind).toBe("bubblewrap");
  expect([asked > 0, requests()]).toEqual([true, asked]);
  expect(await sandboxes.status()).toMatchObject({
    kind: "bubblewrap",
    obstacles: [{ cause: expect.stringContaining(image) }],
  });
});

test("a repository's image that can't be had is an error that names it", async (context) => {
  needs(context, "Docker", hasDocker);
  const sandboxes = testSandboxes("none", { choice: "auto" });
  for (const image of [(await missingImage()).image, "not an image"]) {
    await expect(openTestSandbox({}, sandboxes, { image })).rejects.toMatchObject({
      code: "sandbox_unavailable",
      message: expect.stringMatching(new RegExp(`${image}.*\\.proofloop/config\\.yaml`, "s")),
    });
  }
});

test("a repository's image needs no Node, and its variables hold but not its entry point", async (context) => {
  needs(context, "Docker on Linux", hasDocker && process.platform === "linux");
  const image = `proofloop-test-bare:${process.pid}`;
  const docker = (args: string[], input?: string) =>
    execFileSync("docker", args, { input, env: { PATH, DOCKER_HOST, DOCKER_BUILDKIT: "0" }, stdio: "pipe" });
  const steps = ["RUN rm $(command -v node) /usr/lib/*/libstdc++*", "ENV FROM_IMAGE=yes", 'ENTRYPOINT ["false"]'];
  docker(["build", "--network", "none", "--tag", image, "-"], [`FROM ${PROOFLOOP_TEST_IMAGE}`, ...steps].join("\n"));
  onTestFinished(() => void docker(["rmi", image]));
  const sandbox = await openTestSandbox({}, "docker", { image });
  expect((await runLine(sandbox, "command -v node || echo $FROM_IMAGE")).head).toBe("yes\n");
});
