import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../testing/folders.ts";
import { loadWorkflow } from "./workflow-files.ts";

const WORKFLOW = `start: write
on_message: write
steps:
  write:
    agent: scribe
    label: Writing
    status: executing
    progress: 50
    next: accept
  accept:
    ask: review
    when: review
    label: Your review
    progress: 90
    next: end
`;
const AGENT = `---
tools: [read, write]
submit: submit_work
output_tokens: 2000
---
Write plainly.
<!-- brief -->
{% include "task" %}
`;

function load(files) {
  const home = temporaryFolder();
  writeFiles(`${home}/prompts`, files);
  return loadWorkflow(home, "notes");
}
const loadChanged = (from, to) =>
  load({ "workflows/notes.yaml": WORKFLOW.replace(from, to), "agents/scribe.md": AGENT.replace(from, to) });

test("files saved with a BOM, CRLF, comments and other letter case load like clean ones", async () => {
  const saved = (text) => `\uFEFF${text}`.replaceAll("\n", "\r\n");
  const files = {
    "workflows/Notes.YML": saved(`# Notes\n\n${WORKFLOW}`),
    "agents/Scribe.MD": saved(`\n${AGENT.replace("submit:", "# How it ends\nsubmit:")}`),
  };
  expect(await load(files)).toEqual(await loadChanged("", ""));
});

test.each([
  ["label: Writing", "label: Writing: now", /notes\.yaml is not valid YAML.*line 6/s],
  ["label: Writing", "lable: Writing", /steps\.write.*"lable"/],
  ["status: executing", "status: busy", /steps\.write\.status.*"planning"/],
  ["agent: scribe", "agnet: scribe", /steps\.write.*"agnet"/],
  ["next: accept", "next: { done: { to: accept, times: 1 } }", /steps\.write\.next.*after/],
  ["next: accept", "next: acept", /"write" leads to "acept", which is no step/],
  ["next: accept", "next: { finished: accept }", /"write" has no route for the outcome "done"/],
  ["start: write", "start: begin", /starts at "begin"/],
  ["on_message: write", "on_message: accept", /sends messages to "accept"/],
  ["agent: scribe", "agent: poet", /prompts\/agents\/poet\.md/],
  ["when: review", "when: reviw", /"accept" has a condition.*reviw/s],
  ["next: end", "next: accept", /"accept" leads back to itself/],
  ["[read, write]", "[read, type]", /scribe\.md is not valid.*tools\.1/],
  ["<!-- brief -->\n", "", /scribe\.md is not an agent file/],
  ["Write plainly.", "{% if task %}", /scribe\.md is not a valid Liquid template/],
  ["Write plainly.", "{{ tsak }}", /scribe\.md .*"tsak"/],
  ['include "task"', 'include "/etc/passwd"', /scribe\.md is not a valid Liquid template.*passwd/],
])("%j as %j is refused with its place", async (from, to, message) => {
  await expect(loadChanged(from, to)).rejects.toThrow(message);
});

test("an unknown workflow is answered with those that a person can start", async () => {
  await expect(load({ "workflows/mine.yaml": WORKFLOW })).rejects.toThrow(/one of: (?!.*autopilot).*quick.*mine/);
});
