import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, KEY, startAgents, submitWork } from "./support/agents.ts";
import { startProduct } from "./support/product.ts";
import { CHECKS, FIX_WITH_TEST, SUM } from "./support/sum.ts";

test.each([
  ["responses", "openai/gpt-5.6-sol", "OPENAI", { PROOFLOOP_OPENAI_API: "responses" }, expect.any(Number)],
  ["chat", "openai/gpt-5.6-sol", "OPENAI", {}, expect.any(Number)],
  ["chat", "ollama/qwen3-coder:30b", "LOCAL", {}, null],
])("a whole task runs over %s with %s", async (api, model, setting, variables, cost) => {
  const agents = await startAgents();
  onTestFinished(agents.close);
  const product = await startProduct({
    [`PROOFLOOP_${setting}_URL`]: `${agents.url}/v1`,
    [`PROOFLOOP_${setting}_KEY`]: KEY,
    PROOFLOOP_MODEL: model,
    ...variables,
  });
  onTestFinished(product.stop);
  const { task, requests } = agents.cast({
    executor: [{ thinking: "A sign is wrong.", text: "Fixing it.", ...FIX_WITH_TEST }, calls(bash("ls")), submitWork()],
  });

  const id = await product.start({ task, repo: temporaryRepository(SUM), mode: "execute", checks: CHECKS });
  expect(await product.settled(id)).toMatchObject({ status: "complete", proof: { verdict: "proven" }, cost });
  expect(agents.rejections).toEqual([]);
  expect(requests().map((request) => request.api)).toEqual(Array(6).fill(api));
});
