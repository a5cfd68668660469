import { isIP } from "node:net";
import { fileURLToPath, pathToFileURL } from "node:url";
import { basicCredentials, formsOf } from "../github/credentials.ts";
import { cloneUrl, type GitHubSite } from "../github/site.ts";
import type { AddressPolicy } from "../policy/addresses.ts";
import { authorityOf, publicAddressesOf, type Target, targetOf } from "../policy/hosts.ts";
import type { GitHubRepository } from "../ports/github.ts";
import { OWNER, Problem } from "../protocol/index.ts";
import { type Folders, requireOpenFolder } from "./folders.ts";
import type { Origin } from "./origin.ts";

/** Who is asking, and what the server's settings let them reach. */
export interface Reach {
  user: string;
  folders: Folders;
  addresses: AddressPolicy;
  site: GitHubSite;
  githubToken(): Promise<string | null>;
}

/** How git gets to one origin. */
export interface Way {
  address: string;
  /** Git's settings. They may hold a token, so they travel in its environment. */
  settings: [key: string, value: string][];
  secrets: string[];
  /** What a person should look at when git fails there, as an order without a full stop. */
  advice: string;
}

export interface Access {
  /** Throws `forbidden` or `invalid_input` for what is known to be refused. */
  check(origin: Origin): Promise<void>;
  /** Judges anew for each run of git, since links, names and tokens change. */
  wayTo(origin: Origin): Promise<Way>;
}

const USUAL_PORTS: Record<string, number> = { "ssh:": 22, "git:": 9418 };

function isWeb(location: string): boolean {
  return /^https?:\/\//.test(location);
}

function isFolder({ kind, location }: Origin): boolean {
  return kind === "local" || location.startsWith("file:");
}

function hostOf(location: string): Target {
  const [, scpHost] = /^(?:[\w.-]+@)?([\w.-]+):(?!\/\/)/.exec(location) ?? [];
  const url = new URL(scpHost ? `ssh://${scpHost}` : location);
  const { host, port } = targetOf(url);
  return { host: host.toLowerCase(), port: url.port ? port : (USUAL_PORTS[url.protocol] ?? port) };
}

/** A redirect would lead past the check of the host, and git would take its headers along. */
function webSettings(address: string): Way["settings"] {
  // The first holds for a URL that git can't match, and the second outranks the machine's settings.
  return ["http.followRedirects", `http.${address}.followRedirects`].map((key) => [key, "false"]);
}

/** Makes git connect to the very addresses that were checked. */
export function pinning(location: string, addresses: string[]): Way["settings"] {
  const url = new URL(location);
  const { host, port } = targetOf(url);
  const listed = addresses.map((address) => (isIP(address) === 6 ? `[${address}]` : address));
  return isIP(host) ? [] : [["http.curloptResolve", `${url.hostname}:${port}:${listed.join(",")}`]];
}

function pathOf(fileUrl: string): string {
  try {
    return fileURLToPath(fileUrl);
  } catch {
    throw new Problem("invalid_input", "The file: URL names no folder of the server. Give the absolute path instead.");
  }
}

export function createAccess({ user, folders, addresses, site, githubToken }: Reach): Access {
  const isOwner = user === OWNER.id;

  async function wayToFolder({ kind, location }: Origin): Promise<Way> {
    const way = { settings: [], secrets: [], advice: "Check that it is still there, and open to the server's user" };
    if (isOwner) return { ...way, address: location };
    if (kind === "local") return { ...way, address: await requireOpenFolder(folders, location) };
    // Without the dot, git would also try the folder's neighbour whose name ends in .git.
    return { ...way, address: `${pathToFileURL(await requireOpenFolder(folders, pathOf(location)))}/.` };
  }

  async function wayToGitHub(location: string, repository: GitHubRepository): Promise<Way> {
    if (isOwner && !isWeb(location)) {
      return { address: location, settings: [], secrets: [], advice: "Check the name, and the server's SSH key" };
    }
    const address = cloneUrl(site, repository);
    const token = await githubToken();
    const name = "Check that this is the repository's present name";
    if (!token)
      return { address, settings: webSettings(address), secrets: [], advice: `${name}, or connect a GitHub token` };
    const header = `http.${address}.extraHeader`;
    return {
      address,
      // An empty value drops whatever the machine's settings have listed.
      settings: [
        ...webSettings(address),
        ["credential.helper", ""],
        [header, ""],
        [header, `Authorization: Basic ${basicCredentials(token)}`],
      ],
      secrets: formsOf(token),
      advice: `${name}, and that the GitHub token is valid and may read and write its contents`,
    };
  }

  /** ssh finds the machine's keys whatever its environment says, and neither it nor git: can be held to an address. */
  function requireUsableProtocol(location: string): void {
    if (isOwner || isWeb(location)) return;
    throw new Problem(
      "forbidden",
      "Only the server's owner may use ssh and git addresses. Give the https URL instead.",
    );
  }

  async function wayToHost(location: string): Promise<Way> {
    requireUsableProtocol(location);
    const target = hostOf(location);
    const checked = addresses.isTrusted(target) ? [] : await publicAddressesOf(target.host);
    if (!checked) {
      throw new Problem(
        "repository_error",
        `${target.host} has no public address. Check the name, or have the server's operator add ${authorityOf(target)} to PROOFLOOP_TRUSTED_HOSTS.`,
      );
    }
    const signIn = isOwner
      ? '"git ls-remote" reaches it from the server without asking for a password'
      : "it needs no password";
    const way = { address: location, secrets: [], advice: `Check the address, and that ${signIn}` };
    if (!isWeb(location)) return { ...way, settings: [] };
    return {
      ...way,
      settings: [...webSettings(location), ...(checked.length > 0 ? pinning(location, checked) : [])],
      advice: `${way.advice}. No redirect is followed, so give the final address, which usually ends in .git`,
    };
  }

  return {
    async check(origin) {
      const { location } = origin;
      if (isFolder(origin)) return void (await wayToFolder(origin));
      if (site.repositoryAt(location)) return;
      requireUsableProtocol(location);
      await addresses.check(hostOf(location), "The repository");
    },
    async wayTo(origin) {
      const { location } = origin;
      if (isFolder(origin)) return wayToFolder(origin);
      const repository = site.repositoryAt(location);
      return repository ? wayToGitHub(location, repository) : wayToHost(location);
    },
  };
}
