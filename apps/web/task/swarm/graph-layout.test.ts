import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "./graph-layout.ts";

const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 4 }), { minLength: 1, maxLength: 100, size: "max" })
  .map((picks) =>
    picks.map((earlier, place) => ({
      id: `u${place}`,
      dependsOn: place ? earlier.map((pick) => `u${pick % place}`) : [],
    })),
  );

test("no two units overlap, each is below what it depends on, and the lines show those dependencies alone", () => {
  const check = fc.property(graphs, fc.integer({ min: 100, max: 1600 }), (units, room) => {
    const { nodes, wires, nodeWidth } = layOut(units, room);
    const top = new Map(nodes.map(({ id, y }) => [id, y]));
    expect(top.size).toBe(units.length);
    const overlaps = (a, b) => a !== b && a.y === b.y && Math.abs(a.x - b.x) < nodeWidth;
    expect(nodes.some((a) => nodes.some((b) => overlaps(a, b)))).toBe(false);
    expect(units.every(({ id, dependsOn }) => dependsOn.every((other) => top.get(other) < top.get(id)))).toBe(true);
    const drawn = wires.flatMap(({ from, to }) => from.flatMap((start) => to.map((end) => `${start} ${end}`)));
    expect(new Set(drawn)).toEqual(new Set(units.flatMap(({ id, dependsOn }) => dependsOn.map((on) => `${on} ${id}`))));
  });
  fc.assert(check, { numRuns: 25 });
});

test("99 units that feed one stay about as wide as the room, and a cycle or an unknown unit is still drawn", () => {
  const many = Array.from({ length: 99 }, (_, place) => ({ id: `u${place}`, dependsOn: [] }));
  expect(layOut([...many, { id: "last", dependsOn: many.map(({ id }) => id) }], 700).width).toBeLessThanOrEqual(700);
  const broken = [
    { id: "a", dependsOn: ["b", "nobody"] },
    { id: "b", dependsOn: ["a"] },
  ];
  expect(layOut(broken, 700).nodes).toHaveLength(2);
});
