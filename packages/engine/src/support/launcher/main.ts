// The launcher's own process. Only the process that started it can reach it.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import type { Launch, Order, Report } from "./messages.ts";

const children = new Map<number, ChildProcessWithoutNullStreams>();

async function run(id: number, { program, args, env }: Launch): Promise<Report> {
  try {
    // In a session of its own, ssh has no terminal to ask on, and a program's helpers can be ended with it.
    const child = spawn(program, args, { env: env as NodeJS.ProcessEnv, detached: true });
    children.set(id, child);
    const closed = once(child, "close");
    // When a program stops reading, its own message says why.
    child.stdin?.on("error", () => {});
    const [[code], output, errors] = await Promise.all([closed, buffer(child.stdout), text(child.stderr)]);
    return { id, code, output, errors };
  } catch (error) {
    return { id, failure: (error as Error).message };
  } finally {
    children.delete(id);
  }
}

function stop({ pid }: ChildProcessWithoutNullStreams): void {
  try {
    if (pid) process.kill(-pid, "SIGTERM");
  } catch {
    // It has just ended by itself.
  }
}

process.on("message", (order: Order) => {
  if (order.type === "start") return void run(order.id, order).then((report) => process.send?.(report));
  const child = children.get(order.id);
  if (order.type === "input") child?.stdin?.write(order.piece);
  else if (order.type === "end_input") child?.stdin?.end();
  else if (child) stop(child);
});
process.on("disconnect", () => process.exit());
// A service manager signals every process at once, and a worker that drains still needs this one.
process.on("SIGTERM", () => {});
