import { expect, test } from "vitest";
import { dependentsOf } from "./backlog.ts";
import { reduceProject } from "./reduce.ts";

const added = (id, dependsOn) => ({ type: "item_added", about: id, item: { id, dependsOn } });

test("an item that has failed still needs its dependencies, and a completed one does not", () => {
  const project = [
    { type: "project_opened" },
    added("item-1", []),
    added("item-2", ["item-1"]),
    added("item-3", ["item-2"]),
    added("item-4", ["item-1"]),
    { type: "item_moved", about: "item-2", status: "failed" },
    { type: "item_moved", about: "item-4", status: "completed" },
  ].reduce(reduceProject, null);
  expect(dependentsOf(project, "item-1")).toEqual(["item-2", "item-3"]);
});
