import { createGitHub, type Parts } from "@proofloop/engine";
import type { Config } from "./config.ts";
import type { Workspaces } from "./workspaces.ts";

interface Given extends Pick<Parts, "keychain" | "addresses"> {
  config: Config;
  workspaces: Workspaces;
}

/** How each user reaches repositories. */
export function reachRepositories({ config, workspaces, keychain }: Given): Pick<Parts, "repositoriesOf" | "github"> {
  const github = createGitHub({ ...config.github, savedToken: keychain.githubToken });
  return { github, repositoriesOf: async (_owner, blobs) => workspaces.repositories(blobs) };
}
