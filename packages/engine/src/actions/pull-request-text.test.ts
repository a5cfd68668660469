import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import { expect, test } from "vitest";
import { pullRequestBody, pullRequestTitle } from "./pull-request-text.ts";

function bodyWith(text, count = 1) {
  const times = (item) => Array.from({ length: count }, () => item);
  const proof = {
    verdict: "proven",
    checks: times({ command: text, passed: true, flaky: false, tests: null }).slice(0, 20),
    findings: times({ message: text, tests: times(text) }).slice(0, 20),
    claims: times({ claim: text, verified: true, evidence: text }),
  };
  return pullRequestBody(proof, { summary: text, commit: "a".repeat(40) });
}

function renderedWithoutCode(body) {
  return renderToStaticMarkup(createElement(Markdown, null, body)).replace(/<code[^>]*>[^<]*<\/code>/g, "<code/>");
}

test("whatever a model writes stays inside code", () => {
  const pieces = [
    "`",
    "```",
    "`````",
    "~~~",
    "\n",
    "\r",
    "\n\n",
    "\\",
    " ",
    "@team",
    "closes #1",
    "</code>",
    "<!--",
    "# ",
  ];
  const plain = renderedWithoutCode(bodyWith("plain"));
  expect(plain).not.toContain("plain");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), fc.array(fc.constantFrom(...pieces)), (before, after) => {
      expect(renderedWithoutCode(bodyWith([...before, "x", ...after].join("")))).toBe(plain);
    }),
  );
});

test("a huge proof fits GitHub's limit, and says that it was cut", () => {
  const body = bodyWith("😀".repeat(5000), 200);
  expect(Buffer.byteLength(body)).toBeLessThan(65_536);
  expect(body).toMatch(/^## Proof: proven.*### Checks.*The task's page has all of it\.$/s);
});

test("a title mentions no one", () => {
  expect(pullRequestTitle("Ask @team about a@b\nand more")).toBe("Ask @\u200bteam about a@b");
});
