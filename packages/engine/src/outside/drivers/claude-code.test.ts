import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { driver } from "./claude-code.ts";

/** For the lines that the real program can't be brought to write. */
async function hearing(...lines) {
  const [moves, answers] = [[], []];
  const output = Readable.from(lines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`)));
  const program = { output, write: (text) => answers.push(JSON.parse(text)) };
  await driver.attach(program, {}, { hear: (move) => moves.push(move) }).over;
  return { moves, answers };
}

test.each([
  [{ subtype: "success", is_error: false, result: "Done." }, undefined],
  [{ subtype: "success", is_error: true, result: "Prompt is too long", errors: [] }, "Prompt is too long"],
  [{ subtype: "error_during_execution", is_error: true, errors: ["ENOSPC", "EIO"] }, "ENOSPC; EIO"],
  [{ subtype: "error_max_turns", is_error: true }, "error_max_turns"],
])("the result %j ends the turn with the fault %s", async (result, fault) => {
  expect((await hearing({ type: "result", ...result })).moves).toEqual([{ kind: "end", fault }]);
});

test("a request that is not understood is refused, and other unknown lines are passed over", async () => {
  const asking = (request_id, request) => ({ type: "control_request", request_id, request });
  const { moves, answers } = await hearing(
    { type: "rate_limit_event" },
    asking("a", { subtype: "elicitation" }),
    asking("b", { subtype: "can_use_tool", tool_name: "Bash", input: { command: "ls" } }),
  );
  expect(answers).toMatchObject(["a", "b"].map((request_id) => ({ response: { subtype: "error", request_id } })));
  expect(moves).toEqual([]);
});
