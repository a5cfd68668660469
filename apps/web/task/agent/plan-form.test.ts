import { expect, test } from "vitest";
import { draftOf, planOf } from "./plan-form.ts";

const unit = (id, terms) => ({ id, title: id, files: [`${id}.js`], risk: "low", dependsOn: [], ...terms });
const planned = {
  summary: "Three units.",
  risks: [],
  steps: [
    unit("model", { publishes: [{ name: "Item", signature: "" }], milestones: [{ title: "Typed", weight: 2 }] }),
    unit("tax", { publishes: [{ name: "taxOf", signature: "" }] }),
    unit("total", { dependsOn: ["model", "tax"], needs: ["Item", "taxOf"], requires: ["sql"], locks: ["index.js"] }),
  ],
};

test("units keep what the form does not show, wherever they are moved, and lose only their ties to a removed one", () => {
  const draft = draftOf(planned, "wait-1", true);
  const [model, , total] = draft.steps;
  expect(planOf({ ...draft, steps: [{ ...total, title: "Sum up" }, model] }, planned, true).steps).toEqual([
    { ...planned.steps[2], title: "Sum up", dependsOn: ["model"], needs: ["Item"] },
    planned.steps[0],
  ]);
});
