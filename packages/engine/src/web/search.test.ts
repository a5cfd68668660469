import { expect, onTestFinished, test } from "vitest";
import { createAddressPolicy } from "../policy/addresses.ts";
import { startWeb } from "../testing/web.ts";
import { createWeb } from "./index.ts";

test("SearXNG is asked for JSON, and a search that is refused says so", async () => {
  const { url, close } = await startWeb({ "/a": { body: "Fish & chips" }, "/b": { body: "Fish" } });
  onTestFinished(close);
  const search = (api) =>
    createWeb({ api, url, key: null }, createAddressPolicy([])).search("fish & chips", AbortSignal.timeout(30_000));
  expect(await search("searxng")).toEqual([{ url: `${url}/a`, title: "/a", snippet: "fish & chips" }]);
  await expect(search("brave")).rejects.toThrow("The search service answered 422.");
});
