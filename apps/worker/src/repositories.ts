import { createGitHub, type Parts } from "@proofloop/engine";
import type { Config } from "./config.ts";
import { reachOf, type Workspaces } from "./workspaces.ts";

interface Given extends Pick<Parts, "keychain" | "addresses"> {
  config: Config;
  workspaces: Workspaces;
}

/** How each user reaches repositories. */
export function reachRepositories({
  config,
  workspaces,
  keychain,
  addresses,
}: Given): Pick<Parts, "repositoriesOf" | "github"> {
  const github = createGitHub({ ...config.github, savedToken: keychain.githubToken });
  return {
    github,
    async repositoriesOf(owner, blobs) {
      const githubToken = async (): Promise<string | null> => (await github.tokenOf(owner))?.token ?? null;
      return workspaces.repositories({ ...reachOf(config, owner), addresses, githubToken }, blobs);
    },
  };
}
