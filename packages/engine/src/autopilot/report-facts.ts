import { type Facts, unmet } from "../core/autopilot/criteria.ts";
import type { RunState } from "../core/state.ts";
import type { Blobs } from "../ports/workspace.ts";
import type { Duty, Report, ReportOf, Role } from "../protocol/index.ts";
import { readSpec } from "./spec-text.ts";

type Entries = ReportOf<"submit_backlog">["items"];

/** `details` name what the facts only count. */
interface Measured {
  facts: Facts<Role>;
  details?: string[];
}

/** Those that others need come first. Any that are left over need each other. */
export function inOrder(entries: Entries): Entries {
  const placed = new Map<string, Entries[number]>();
  const isReady = ({ key, dependsOn }: Entries[number]): boolean =>
    !placed.has(key) && dependsOn.every((need) => placed.has(need));
  for (let next = entries.find(isReady); next; next = entries.find(isReady)) placed.set(next.key, next);
  return [...placed.values()];
}

/** No project's criteria can waive these, since no backlog could be made of such items. */
function graphFaults(entries: Entries): string[] {
  const keys = entries.map(({ key }) => key);
  const faults = [
    ...keys.filter((key, place) => keys.indexOf(key) !== place).map((key) => `Two items have the key ${key}.`),
    ...entries.flatMap(({ key, dependsOn }) =>
      dependsOn
        .filter((need) => !keys.includes(need))
        .map((need) => `${key} depends on ${need}, which is no item's key.`),
    ),
  ];
  const ordered = inOrder(entries);
  const ring = entries.filter((entry) => !ordered.includes(entry)).map(({ key }) => key);
  return faults.length > 0 || ring.length === 0 ? faults : [`These wait for each other: ${ring.join(", ")}.`];
}

function ofSpec({ markdown }: ReportOf<"submit_spec">, { idea }: Duty): Measured {
  const { sections, requirements, unnumbered, checkboxes } = readSpec(markdown);
  const cites_idea = idea !== undefined && new RegExp(`\\b${idea}\\b`, "i").test(markdown);
  const counts = { checkboxes, requirements: requirements.size, unnumbered_requirements: unnumbered };
  return { facts: { text: markdown, sections: [...sections.keys()], ...counts, cites_idea } };
}

function ofBacklog({ items }: ReportOf<"submit_backlog">, { requirements = [] }: Duty): Measured {
  const linked = new Set(items.flatMap((item) => item.requirements.map((id) => id.toUpperCase())));
  const unlinked = requirements.filter((id) => !linked.has(id));
  const unchecked = items.filter(({ checks }) => checks.length === 0);
  return {
    facts: { items: items.length, unlinked_requirements: unlinked.length, items_without_checks: unchecked.length },
    details: [...unlinked.map((id) => `No item covers ${id}.`), ...unchecked.map(({ key }) => `${key} has no checks.`)],
  };
}

function wordsOf(text: string): string {
  // A link's address is shown in brackets after its text, and nobody quotes that.
  return text
    .replace(/\[https?:\S*\]/g, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

async function ofResearch(
  { sources }: ReportOf<"submit_research">,
  { pages }: RunState,
  blobs: Blobs,
): Promise<Measured> {
  const [unread, misquoted]: [string[], string[]] = [[], []];
  for (const { url, quote } of sources) {
    const blob = pages.get(url);
    if (!blob) unread.push(`${url} has not been read.`);
    else if (!wordsOf(quote) || !wordsOf(String(await blobs.get(blob))).includes(wordsOf(quote)))
      misquoted.push(`${url} does not hold its quote.`);
  }
  const facts = { sources: sources.length, unread_sources: unread.length, misquoted_sources: misquoted.length };
  return { facts, details: [...unread, ...misquoted] };
}

async function measure(run: RunState, duty: Duty, { tool, input }: Report, blobs: Blobs): Promise<Measured> {
  switch (tool) {
    case "submit_idea":
      return { facts: { title: input.title, summary: input.summary, questions: input.research.length } };
    case "submit_spec":
      return ofSpec(input, duty);
    case "submit_backlog":
      return ofBacklog(input, duty);
    case "submit_research":
      return ofResearch(input, run, blobs);
    case "submit_qa": {
      const claims_without_evidence = input.claims.filter(({ evidence }) => evidence.trim() === "").length;
      return {
        facts: { claims: input.claims.length, claims_without_evidence, recommendations: input.recommendations.length },
      };
    }
    case "submit_decision":
      return { facts: input };
  }
}

/** What the agent is told in place of having its report taken. Empty when it passes. */
export async function unmetByReport(run: RunState, report: Report, blobs: Blobs): Promise<string[]> {
  const faults = report.tool === "submit_backlog" ? graphFaults(report.input.items) : [];
  const duty = run.errand?.duty;
  if (!duty) return faults;
  const { facts, details = [] } = await measure(run, duty, report, blobs);
  const messages = unmet(duty.pass, facts);
  return messages.length > 0 ? [...faults, ...messages, ...details] : faults;
}
