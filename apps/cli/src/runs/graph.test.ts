import { expect, test } from "vitest";
import { drawGraph } from "./graph.ts";

function drawn(dependencies) {
  const nodes = Object.entries(dependencies).map(([id, dependsOn]) => ({ id, dependsOn: [...dependsOn] }));
  return drawGraph(nodes, ({ id }) => id).map(({ drawing }) => drawing);
}

test("a diamond is drawn from its root, whatever order the plan has", () => {
  expect(drawn({ d: "bc", c: "a", b: "a", a: "" })).toEqual(["a", "├─b", "╰─│─c", "d─┴─╯"]);
});

test("units that don't depend on each other are not joined", () => {
  expect(drawn({ a: "", b: "", c: "", d: "a" })).toEqual(["a", "│ b", "│ c", "╰─d"]);
});

test("a graph that is too wide keeps its order and loses its lines", () => {
  const roots = [..."abcdefghijklm"];
  expect(drawn({ z: roots, ...Object.fromEntries(roots.map((id) => [id, ""])) })).toEqual([...roots, "z"]);
});
