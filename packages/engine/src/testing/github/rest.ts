import { z } from "zod";
import { git } from "../folders.ts";
import { type Hosted, type Pull, type Reply, refusal, tipOf } from "./world.ts";

const Fields = z
  .strictObject({
    title: z.string(),
    body: z.string(),
    head: z.string(),
    base: z.string(),
    sha: z.string(),
    merge_method: z.enum(["merge", "squash", "rebase"]),
  })
  .partial();
type Fields = z.infer<typeof Fields>;

export interface RestCall {
  method: string;
  /** What follows `/repos/OWNER/NAME`. */
  path: string;
  query: URLSearchParams;
  body: string;
  token: string | null;
  /** The root of the pages. */
  site: string;
}

const invalid = (error: object): Reply => ({
  status: 422,
  body: { message: "Validation Failed", errors: [{ resource: "PullRequest", ...error }] },
});

const lacking = (permission: string): Reply => ({
  ...refusal(403, "Resource not accessible by personal access token"),
  headers: { "x-accepted-github-permissions": permission },
});

function shown(hosted: Hosted, pull: Pull, site: string): object {
  return {
    number: pull.number,
    html_url: `${site}/${hosted.name}/pull/${pull.number}`,
    state: pull.closedOn ? "closed" : "open",
    merged_at: pull.mergedBy && "2026-01-01T00:00:00Z",
    head: { ref: pull.head, sha: pull.closedOn ?? tipOf(hosted, pull.head) },
    base: { ref: pull.base },
  };
}

function tooLong({ title = "", body = "" }: Fields): Reply | null {
  if (title.length > 256) return invalid({ code: "custom", field: "title", message: "title is too long" });
  return body.length > 65_536 ? invalid({ code: "custom", field: "body", message: "body is too long" }) : null;
}

function list(hosted: Hosted, { query, site }: RestCall): Reply {
  const [owner, head] = (query.get("head") ?? "").split(":");
  const state = query.get("state") ?? "open";
  const found = hosted.pulls
    .filter((pull) => head === undefined || (hosted.name.startsWith(`${owner}/`) && pull.head === head))
    .filter(({ closedOn }) => state === "all" || state === (closedOn ? "closed" : "open"))
    .reverse()
    .slice(0, Math.min(Number(query.get("per_page") ?? 30), 100));
  return { status: 200, body: found.map((pull) => shown(hosted, pull, site)) };
}

function listIssues({ name, issues }: Hosted, { query, site }: RestCall): Reply {
  const wanted = query.get("labels")?.split(",") ?? [];
  const found = issues
    .map((issue, place) => ({ ...issue, html_url: `${site}/${name}/issues/${place + 1}` }))
    .filter(({ labels, isClosed }) => !isClosed && wanted.every((label) => labels.includes(label)))
    .map(({ html_url, title, body, isPull }) => ({ html_url, title, body, ...(isPull && { pull_request: {} }) }));
  const [size, page] = [Math.min(Number(query.get("per_page") ?? 30), 100), Number(query.get("page") ?? 1)];
  const sorted = query.get("direction") === "asc" ? found : found.reverse();
  return { status: 200, body: sorted.slice((page - 1) * size, page * size) };
}

function create(hosted: Hosted, { title, body = "", head = "", base = "" }: Fields, site: string): Reply {
  if (!title) return invalid({ code: "missing_field", field: "title" });
  if (!tipOf(hosted, base)) return invalid({ code: "invalid", field: "base" });
  if (!tipOf(hosted, head)) return invalid({ code: "invalid", field: "head" });
  if (hosted.pulls.some((pull) => pull.head === head && pull.base === base && !pull.closedOn)) {
    const owner = hosted.name.split("/")[0];
    return invalid({ code: "custom", message: `A pull request already exists for ${owner}:${head}.` });
  }
  if (!git(hosted.folder, "rev-list", `${base}..${head}`)) {
    return invalid({ code: "custom", message: `No commits between ${base} and ${head}` });
  }
  const pull = { number: hosted.pulls.length + 1, title, body, head, base, closedOn: null, mergedBy: null };
  hosted.pulls.push(pull);
  return { status: 201, body: shown(hosted, pull, site) };
}

/** Only a branch that is ahead of its base counts as mergeable here, and every method moves the base up to it. */
function merge(hosted: Hosted, pull: Pull, { sha, merge_method = "merge" }: Fields): Reply {
  const tip = tipOf(hosted, pull.head);
  if (pull.closedOn || !tip) return refusal(405, "Pull Request is not mergeable");
  if (sha !== undefined && sha !== tip)
    return refusal(409, "Head branch was modified. Review and try the merge again.");
  if (!hosted.mergeMethods.includes(merge_method))
    return refusal(405, "That method is not allowed on this repository.");
  if (git(hosted.folder, "rev-list", `${tip}..${pull.base}`)) return refusal(405, "Pull Request is not mergeable");
  git(hosted.folder, "update-ref", `refs/heads/${pull.base}`, tip);
  Object.assign(pull, { closedOn: tip, mergedBy: merge_method });
  return { status: 200, body: { sha: tip, merged: true, message: "Pull Request successfully merged" } };
}

/** The API of one repository that the caller can see. */
export function answerRest(hosted: Hosted, call: RestCall): Reply {
  const { method, path, token, site } = call;
  if (method !== "GET" && hosted.grants[token ?? ""] !== "write") {
    return lacking(path.endsWith("/merge") ? "contents=write" : "pull_requests=write");
  }
  if (path === "/issues" && hosted.isPrivate && hosted.grants[token ?? ""] === "push") return lacking("issues=read");
  const { data: fields } = Fields.safeParse(JSON.parse(call.body || "{}"));
  if (!fields) return refusal(422, "Invalid request.");
  const pull = hosted.pulls[Number(/\d+/.exec(path)?.[0]) - 1];
  const route = `${method} ${path.replace(/\d+/, "N")}`;
  if (route === "GET ") {
    const [allow_merge_commit, allow_squash_merge] = ["merge", "squash"].map((way) =>
      hosted.mergeMethods.includes(way),
    );
    const default_branch = git(hosted.folder, "symbolic-ref", "--short", "HEAD");
    const owner = { login: hosted.name.split("/")[0] };
    return { status: 200, body: { owner, default_branch, allow_merge_commit, allow_squash_merge } };
  }
  if (route === "GET /issues") return listIssues(hosted, call);
  if (route === "GET /pulls") return list(hosted, call);
  if (route === "POST /pulls") return tooLong(fields) ?? create(hosted, fields, site);
  if (pull && route === "GET /pulls/N") return { status: 200, body: shown(hosted, pull, site) };
  if (pull && route === "PATCH /pulls/N") {
    return tooLong(fields) ?? { status: 200, body: shown(hosted, Object.assign(pull, fields), site) };
  }
  return pull && route === "PUT /pulls/N/merge" ? merge(hosted, pull, fields) : refusal(404, "Not Found");
}
