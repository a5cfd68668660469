import { expect, test } from "vitest";
import { openApiDocument } from "../apps/web/server/rest/openapi.ts";
import { ROUTES } from "../apps/web/server/rest/routes/index.ts";
import { presentSurface } from "./surface/present.ts";
import { breaksBetween, readPromised, writePromised } from "./surface/promised.ts";

test("no route, field, event, flag, tool, setting or export has gone, and each new one is on record", () => {
  const present = presentSurface(openApiDocument({ all: ROUTES }));
  expect(breaksBetween(readPromised(), present)).toEqual([]);
  if (process.env.PROOFLOOP_TEST_RECORD) writePromised(present);
  expect(readPromised(), "Record it with PROOFLOOP_TEST_RECORD=1 npm test -- e2e/surface").toEqual(present);
});

test("a removal or a new demand is a break, and an addition is not", () => {
  const promised = { a: ["x", "x!", "y"], b: [] };
  expect(breaksBetween(promised, { a: ["x", "y", "z", "z.deep", "z.deep!"], b: [], c: ["n", "n!"] })).toEqual([]);
  expect(breaksBetween(promised, { a: ["y", "y!"] })).toEqual(["a has lost x", "a now needs y!", "b is gone"]);
});
