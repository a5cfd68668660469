import { z } from "zod";

const MOST_NODES = 20_000;
const DEEPEST_INDENT = 20;
const NAME_CHARACTERS = 500;
/** They say nothing that their children don't. */
const UNSPOKEN = new Set(["none", "generic", "InlineTextBox", "LineBreak", "ListMarker", "LabelText", "paragraph"]);
const STATES = new Set(["checked", "disabled", "expanded", "selected", "pressed", "required"]);

const Value = z
  .object({ value: z.unknown().optional() })
  .transform(({ value }) => (typeof value === "object" ? "" : String(value ?? "")));
const Node = z.object({
  nodeId: z.string(),
  ignored: z.boolean(),
  role: Value.default(""),
  name: Value.default(""),
  value: Value.default(""),
  properties: z.array(z.object({ name: z.string(), value: Value })).default([]),
  childIds: z.array(z.string()).default([]),
  backendDOMNodeId: z.number().optional(),
});
export const AccessibilityTree = z.object({ nodes: z.array(Node) });

function lineOf({ role, name, value, properties, backendDOMNodeId: ref }: z.infer<typeof Node>): string {
  const quoted = (text: string): string => JSON.stringify(text.slice(0, NAME_CHARACTERS));
  const states = properties.filter((each) => STATES.has(each.name) && each.value !== "false").map((each) => each.name);
  const words = [
    role === "StaticText" ? "text" : role,
    name && quoted(name.trim()),
    value && `value=${quoted(value)}`,
    ...states,
  ];
  return [ref !== undefined && `[${ref}]`, ...words].filter(Boolean).join(" ");
}

/** A line for each thing on a page, with the number by which to click it. */
export function outlineOf({ nodes }: z.infer<typeof AccessibilityTree>): string {
  const unseen = new Map(nodes.map((node) => [node.nodeId, node]));
  const lines: string[] = [];
  const stack = [{ id: nodes[0]?.nodeId ?? "", depth: 0, said: [""] }];
  for (let next = stack.pop(); next && lines.length < MOST_NODES; next = stack.pop()) {
    const { id, depth, said } = next;
    const node = unseen.get(id);
    if (!node) continue;
    unseen.delete(id);
    const isEcho = node.role === "StaticText" && said.includes(node.name.trim());
    const isShown = !node.ignored && !UNSPOKEN.has(node.role) && !isEcho;
    if (isShown) lines.push(" ".repeat(Math.min(depth, DEEPEST_INDENT)) + lineOf(node));
    const below = isShown ? { depth: depth + 1, said: ["", node.name.trim(), node.value.trim()] } : { depth, said };
    for (const child of node.childIds.toReversed()) stack.push({ id: child, ...below });
  }
  return lines.join("\n");
}
