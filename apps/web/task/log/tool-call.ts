import { isDesktopTool } from "@proofloop/engine/protocol";

/** The input that says what a call of each tool is about. */
const SUBJECT_FIELDS = new Map([
  ["read", "path"],
  ["list", "path"],
  ["search", "pattern"],
  ["edit", "path"],
  ["write", "path"],
  ["bash", "command"],
  ["skill", "name"],
  ["ask", "question"],
  ["note", "text"],
  ["observe", "pattern"],
  ["publish", "name"],
  ["web_search", "query"],
  ["web_read", "url"],
]);

/** Null for a tool of Proofloop's own. */
export function mcpToolOf(name: string): { server: string; tool: string } | null {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { server, tool } : null;
}

function asLines(input: object): string {
  const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  return Object.entries(input)
    .map(([field, value]) => `${field}: ${shown(value)}`)
    .join("\n");
}

/** The arguments are as the model wrote them, which may not be JSON. The call's result then says so. */
export function subjectOf(call: { name: string; arguments: string }): string {
  try {
    const input: Record<string, unknown> = JSON.parse(call.arguments);
    // The tools of an outside agent are named `executor:tool`.
    if (mcpToolOf(call.name) || call.name.includes(":")) return asLines(input);
    if (call.name === "message") return typeof input.text === "string" ? `To ${input.to}: ${input.text}` : "";
    if (isDesktopTool(call.name)) return Object.values(input).join(" ");
    if (call.name === "progress") return [input.milestones ?? input.decisions ?? input.next_step].flat().join(", ");
    const subject = input[SUBJECT_FIELDS.get(call.name) ?? ""];
    return typeof subject === "string" ? subject : "";
  } catch {
    return "";
  }
}
