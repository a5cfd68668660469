import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { type Files, git, temporaryFolder, temporaryRepository } from "../folders.ts";
import { onLoopback } from "../loopback.ts";
import { answerRest } from "./rest.ts";
import { answerGit } from "./smart-http.ts";
import { type Hosted, isVisible, type Reply, refusal } from "./world.ts";

export { type Hosted, tipOf } from "./world.ts";

interface Seen {
  /** The method and the path, as in `POST /repos/acme/app/pulls`. */
  line: string;
  authorization: string | undefined;
}

/** Gives a reply in place of the usual one, or with undefined lets the request through. */
type Intercept = (seen: Seen, usual: () => Reply) => Reply | undefined | Promise<Reply | undefined>;

/** A strict GitHub on loopback: the REST calls that concern pull requests and issues, and git itself, at one root. */
export interface GitHubStandIn {
  url: string;
  requests: Seen[];
  /** Adds a repository with one commit on `main`, private unless told otherwise. It is gone when the test ends. */
  host(files: Files, options?: Partial<Pick<Hosted, "isPrivate" | "grants" | "mergeMethods">>): Hosted;
  /** Catches the next request whose line matches. `usual` serves only REST calls. */
  intercept(line: RegExp, handle: Intercept): void;
  close(): Promise<void>;
}

/** `tokens` are those that exist. By default the first may write to every repository. */
export async function startGitHub(tokens: string[]): Promise<GitHubStandIn> {
  const repositories = new Map<string, Hosted>();
  const intercepts: { line: RegExp; handle: Intercept }[] = [];
  const requests: Seen[] = [];
  const isKnownToken = (token: string): boolean => tokens.includes(token);

  function rest(
    { method = "", headers }: IncomingMessage,
    { pathname, search, searchParams }: URL,
    body: Buffer,
  ): Reply {
    const token = headers.authorization?.replace(/^(token|bearer) /i, "") ?? null;
    if (!headers["user-agent"]) return refusal(403, "Please make sure your request has a User-Agent header");
    if (token !== null && !isKnownToken(token)) return refusal(401, "Bad credentials");
    if (pathname === "/user")
      return token ? { status: 200, body: { login: "acme" } } : refusal(401, "Requires authentication");
    const [, name, id, path = ""] = /^\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(.*)$/.exec(pathname) ?? [];
    const all = [...repositories.values()];
    const hosted = name ? repositories.get(name) : all[Number(id)];
    if (!hosted || !isVisible(hosted, token)) return refusal(404, "Not Found");
    if (name && name !== hosted.name) {
      const location = `${url}/repositories/${all.indexOf(hosted)}${path}${search}`;
      return { ...refusal(method === "GET" ? 301 : 307, "Moved Permanently"), headers: { location } };
    }
    return answerRest(hosted, { method, path, query: searchParams, body: String(body), token, site: url });
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const address = new URL(request.url ?? "", url);
    const body = await buffer(request);
    const seen = { line: `${request.method} ${address.pathname}`, authorization: request.headers.authorization };
    requests.push(seen);
    const usual = (): Reply => rest(request, address, body);
    const place = intercepts.findIndex(({ line }) => line.test(seen.line));
    const instead = place < 0 ? undefined : await intercepts.splice(place, 1)[0]?.handle(seen, usual);
    const [, name = "", path] =
      /^\/([^/]+\/[^/]+?)(?:\.git)?(\/info\/refs|\/git-\w+-pack)$/.exec(address.pathname) ?? [];
    if (path && !instead) {
      return answerGit(repositories.get(name), {
        request,
        response,
        path,
        query: address.searchParams,
        body,
        isKnownToken,
      });
    }
    const reply = instead ?? usual();
    const isText = typeof reply.body === "string";
    response.writeHead(reply.status, { "content-type": isText ? "text/plain" : "application/json", ...reply.headers });
    response.end(isText ? reply.body : JSON.stringify(reply.body));
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => response.writeHead(500).end(String(error)));
  });
  const { url, close } = await onLoopback(server);

  return {
    url,
    requests,
    host(files, options) {
      const folder = temporaryFolder();
      git(folder, "clone", "--quiet", "--bare", temporaryRepository(files), ".");
      const hosted: Hosted = {
        name: `acme/app-${repositories.size + 1}`,
        folder,
        isPrivate: true,
        grants: { [String(tokens[0])]: "write" },
        mergeMethods: ["merge", "squash", "rebase"],
        pulls: [],
        issues: [],
        ...options,
      };
      repositories.set(hosted.name, hosted);
      return hosted;
    },
    intercept: (line, handle) => void intercepts.push({ line, handle }),
    close,
  };
}
