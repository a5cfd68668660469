import { expect, test } from "vitest";
import { repositoryKey } from "./repository-key.ts";

test.each([
  ["/srv/my app", ["/srv/my app/", " /srv//other/../my app", "file:///srv/my%20app/"]],
  ["/srv/100%", ["file:///srv/100%"]],
  ["acme/app", ["Acme/App", "acme/app.git", "https://GitHub.com/acme/app.git/", "git@github.com:Acme/app.git"]],
  ["https://git.test/a/App", ["ssh://git@Git.test/a/App.git", "git@git.test:a/App.git", "http://git.test/a/App/"]],
])("the spellings of %s meet", (key, spellings) => {
  expect(new Set([key, ...spellings].map(repositoryKey))).toEqual(new Set([key]));
});

test("repositories that only look alike stay apart", () => {
  const repos = ["/a/b", "/a/B", "/a/b.git", "a/b", "https://git.test/a/b", "https://git.test:8443/a/b"];
  expect(new Set(repos.map(repositoryKey)).size).toBe(repos.length);
});
