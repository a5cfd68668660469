import type { ValueNode } from "@humanwhocodes/momoa";
import { Unreadable } from "../../context/authored/text.ts";
import { quoted } from "../did-you-mean.ts";
import { plainKey } from "./entry.ts";
import { parseSyntax } from "./syntax.ts";

const DEEPEST = 20;

export interface Document {
  value: unknown;
  /** Of the deepest part of the path that the file has. */
  lineOf(path: PropertyKey[]): number;
}

type Member = Extract<ValueNode, { type: "Object" }>["members"][number];

function keyOf({ name }: Member): string {
  return name.type === "String" ? name.value : name.name;
}

function valueIn(node: ValueNode, depth = 0): unknown {
  if (depth > DEEPEST) throw new Unreadable(node.loc.start.line, `It is nested over ${DEEPEST} deep. Flatten it.`);
  if (node.type === "Array") return node.elements.map(({ value }) => valueIn(value, depth + 1));
  if (node.type !== "Object") return "value" in node ? node.value : null;
  const lines = new Map<string, number>();
  for (const member of node.members) {
    const [key, { line }] = [keyOf(member), member.loc.start];
    const first = lines.get(key);
    if (first) throw new Unreadable(line, `${quoted(key)} is on line ${first} already. Rename or remove one.`);
    lines.set(key, line);
  }
  return Object.fromEntries(node.members.map((member) => [keyOf(member), valueIn(member.value, depth + 1)]));
}

function childOf(node: ValueNode, key: PropertyKey): Pick<Member, "value" | "loc"> | undefined {
  if (node.type === "Array") return node.elements[Number(key)];
  // A list of one may be written as its entry.
  if (key === 0) return { value: node, loc: node.loc };
  if (node.type !== "Object") return undefined;
  return (
    node.members.find((member) => keyOf(member) === key) ??
    node.members.find((member) => plainKey(keyOf(member)) === plainKey(String(key)))
  );
}

/** Throws `Unreadable`. */
export function readDocument(text: string): Document {
  const body = parseSyntax(text);
  return {
    value: valueIn(body),
    lineOf(path) {
      let found = { value: body, loc: body.loc };
      for (const key of path) {
        const child = childOf(found.value, key);
        if (!child) break;
        found = child;
      }
      return found.loc.start.line;
    },
  };
}
