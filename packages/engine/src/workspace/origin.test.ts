import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { siteOf } from "../github/site.ts";
import { parseOrigin } from "./origin.ts";

const site = siteOf("https://api.github.com");

test.each([
  [" /srv/app/ \r\n", "local", "/srv/app"],
  ["~/app", "local", join(homedir(), "app")],
  ["owner/name.js", "remote", "https://github.com/owner/name.js.git"],
  ["owner/name.git", "remote", "https://github.com/owner/name.git"],
  ["HTTPS://Example.invalid/a/b/#readme", "remote", "https://example.invalid/a/b"],
  ["git@example.invalid:a/b.git", "remote", "git@example.invalid:a/b.git"],
  ["ssh://git@example.invalid:2222/a", "remote", "ssh://git@example.invalid:2222/a"],
  ["file:/srv/my app", "remote", "file:///srv/my%20app"],
])("%j is read", (repo, kind, location) => expect(parseOrigin(repo, site)).toEqual({ kind, location }));

test.each([
  ["", /empty/],
  ["./app", /relative path/],
  ["~other/app", /relative path/],
  ["app", /relative path/],
  ["--upload-pack=x", /begin with "-"/],
  ["/a\nb", /control character/],
  ["ext::sh -c x", /remote helpers/],
  ["ftp://example.invalid/a", /not one that/],
  ["ssh://-oProxyCommand=x/a", /not one that/],
  ["https://me:hunter2@example.invalid/a", /password/],
  ["https://me:hunter2/#@example.invalid/a", /password/],
  ["https://hunter2@example.invalid/a", /token/],
  ["https://example.invalid/a?token=hunter2", /token/],
  ["ssh://me:hunter2@example.invalid/a", /password/],
  ["me:hunter2@example.invalid:a", /git URL/],
])("%j is refused without being repeated", (repo, message) => {
  expect(() => parseOrigin(repo, site)).toThrow(message);
  expect(() => parseOrigin(repo, site)).not.toThrow(/hunter2/);
});
