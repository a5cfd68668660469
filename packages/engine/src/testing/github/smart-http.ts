import { execFileSync } from "node:child_process";
import type { IncomingMessage, ServerResponse } from "node:http";
import { type Hosted, isVisible } from "./world.ts";

export interface GitCall {
  request: IncomingMessage;
  response: ServerResponse;
  /** What follows the repository's name, without the query. */
  path: string;
  query: URLSearchParams;
  body: Buffer;
  isKnownToken(token: string): boolean;
}

function backend({ folder }: Hosted, { request: { method, headers }, response, path, query, body }: GitCall): void {
  const output = execFileSync("git", ["-c", "http.receivepack=true", "http-backend"], {
    input: body,
    stdio: "pipe",
    maxBuffer: 256 * 1024 ** 2,
    env: {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROJECT_ROOT: folder,
      PATH_INFO: path,
      QUERY_STRING: String(query),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
      HTTP_GIT_PROTOCOL: String(headers["git-protocol"] ?? ""),
    },
  });
  const end = output.indexOf("\r\n\r\n");
  const rows = String(output.subarray(0, end)).split("\r\n");
  const { Status = "200", ...fields } = Object.fromEntries(rows.map((row) => row.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), fields).end(output.subarray(end + 4));
}

/** Git's smart HTTP. Like GitHub's, it takes a token only as a Basic password, and a bad one not even for a public read. */
export function answerGit(hosted: Hosted | undefined, call: GitCall): void {
  const { request, response, path, query } = call;
  const { authorization } = request.headers;
  const refuse = (status: number, words: string): void =>
    void response
      .writeHead(status, { "content-type": "text/plain", "www-authenticate": 'Basic realm="GitHub"' })
      .end(words);
  const [, encoded = ""] = /^Basic (\S+)$/.exec(authorization ?? "") ?? [];
  const token = String(Buffer.from(encoded, "base64")).split(":")[1] ?? null;
  const pushes = `${path}?${query}`.includes("git-receive-pack");
  const mayPush = ["push", "write"].includes(hosted?.grants[token ?? ""] ?? "");

  if (authorization && !call.isKnownToken(token ?? "")) refuse(401, "Invalid username or token.");
  else if (hosted && isVisible(hosted, token) && (mayPush || !pushes)) backend(hosted, call);
  else if (!authorization) refuse(401, "Authentication is required.");
  else if (hosted && isVisible(hosted, token)) refuse(403, "Write access to repository not granted.");
  else refuse(404, "Repository not found.");
}
