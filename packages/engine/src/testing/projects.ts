import { onTestFinished } from "vitest";
import { siteOf } from "../github/site.ts";
import { createAddressPolicy } from "../policy/addresses.ts";
import type { Project, Repositories } from "../ports/workspace.ts";
import { OWNER, type ProjectSettings } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { createRepositories, DEFAULT_FILE_LIMITS, type Reach, type RepositoriesOptions } from "../workspace/index.ts";
import { temporaryFolder } from "./folders.ts";
import { testSandboxes } from "./sandboxes.ts";

const NO_SETTINGS: ProjectSettings = {
  setup: null,
  checks: [],
  source: "none",
  timeoutSeconds: 60,
  image: null,
  hosts: [],
  env: {},
  deny: [],
};

/** The owner's, with loopback trusted and a GitHub that no name leads to. */
export function testReach(changes: Partial<Reach> = {}): Reach {
  return {
    user: OWNER.id,
    folders: { roots: [], own: "/dev/null", data: "/dev/null" },
    addresses: createAddressPolicy([{ host: "127.0.0.1", port: null }]),
    site: siteOf("https://github.invalid/api/v3"),
    githubToken: async () => null,
    ...changes,
  };
}

/** With a data folder of its own, and a HOME that holds no git settings. */
export function testRepositories(options: Partial<RepositoriesOptions> = {}): Repositories {
  const home = options.home ?? temporaryFolder();
  return createRepositories({
    home,
    sandboxes: testSandboxes(),
    blobs: memoryBlobs(),
    limits: DEFAULT_FILE_LIMITS,
    deny: [],
    reach: testReach(),
    env: { ...process.env, HOME: home },
    ...options,
  });
}

/** A project on the repository's HEAD. It and its workspaces are closed when the current test ends. */
export async function openTestProject(
  repo: string | null,
  settings: Partial<ProjectSettings> = {},
  repositories: Repositories = testRepositories(),
): Promise<Project> {
  const { base } = await repositories.pin({ repo, branch: null }, new AbortController().signal);
  const project = await repositories.open(base, async () => ({ ...NO_SETTINGS, ...settings }));
  const opened: { close(): Promise<void> }[] = [project];
  onTestFinished(async () => void (await Promise.all(opened.map((part) => part.close()))));
  return {
    ...project,
    async openWorkspace(overlay, signal) {
      const workspace = await project.openWorkspace(overlay, signal);
      opened.push(workspace);
      return workspace;
    },
  };
}
