import { expect, onTestFinished, test } from "vitest";
import { createAddressPolicy } from "../policy/addresses.ts";
import { SEARCH_KEY, startWeb } from "../testing/web.ts";
import { createWeb } from "./index.ts";

async function searchOver(pages) {
  const { url, close } = await startWeb(pages);
  onTestFinished(close);
  const search = (api, query, key = null) =>
    createWeb({ api, url, key }, createAddressPolicy([])).search(query, AbortSignal.timeout(30_000));
  return { url, search };
}

test("SearXNG is asked for JSON, and a result with no address is passed over", async () => {
  const { url, search } = await searchOver({ "/a": { body: "Fish & chips" }, "/b": { body: "Fish" } });
  expect(await search("searxng", "fish & chips")).toEqual([{ url: `${url}/a`, title: "/a", snippet: "fish & chips" }]);
  expect(await search("searxng", "cake")).toEqual([]);
});

test("a SearXNG whose engines fail says so, and not that nothing exists", async () => {
  const body = JSON.stringify({ results: [], unresponsive_engines: [["one", "CAPTCHA"]] });
  const { search } = await searchOver({ "/search": { body } });
  await expect(search("searxng", "fish")).rejects.toThrow("engines failed (one: CAPTCHA)");
});

test("Brave gets no more words than it takes, and its refusal of a key names the setting", async () => {
  const words = "fish ".repeat(60);
  const { search } = await searchOver({ "/a": { body: words } });
  expect(await search("brave", words, SEARCH_KEY)).toHaveLength(1);
  await expect(search("brave", "fish")).rejects.toThrow("answered 422. Check PROOFLOOP_SEARCH_KEY.");
});
