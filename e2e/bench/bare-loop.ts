// The baseline: the same model calls and commands, with no log, guard, checkpoint or sandbox.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";

const run = promisify(execFile);
const Job = z.object({ repo: z.string() });
const Bash = z.object({ command: z.string() });
const client = new Anthropic({ baseURL: process.argv[2], apiKey: process.argv[3], maxRetries: 0 });
const tools = ["bash", "submit_work"].map((name) => ({ name, input_schema: { type: "object" as const } }));

async function work(cwd: string): Promise<void> {
  const { stdout: files } = await run("git", ["ls-files"], { cwd });
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: files }];
  for (;;) {
    const request = { model: "claude-sonnet-5-6", max_tokens: 8000, tools, messages };
    const { content } = await client.messages.stream(request).finalMessage();
    const call = content.find((block) => block.type === "tool_use");
    if (call?.name !== "bash") return;
    // Given a socket as its input, bash would otherwise read ~/.bashrc.
    const { stdout } = await run("bash", ["--norc", "-c", Bash.parse(call.input).command], { cwd });
    messages.push(
      { role: "assistant", content },
      { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content: stdout || "(no output)" }] },
    );
  }
}

process.on("message", async (job) => {
  await work(Job.parse(job).repo);
  process.send?.("done");
});
process.send?.("ready");
