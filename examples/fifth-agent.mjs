// Runs the default team with a fifth agent, which documents each task between the tester and the supervisor.
// In a repository: node fifth-agent.mjs "GOAL"
import { agentCore } from "proofloop";

agentCore.on("change", ({ source, type, kind, object, state }) => {
  if (kind === "interaction") console.log(`${source}, turn ${state.turns}: ${object.tool}`);
  if (kind === "task" || kind === "memory") console.log(`${source} ${type} ${kind}: ${object.title ?? object}`);
});

agentCore.registerAgent("documenter", {
  model: "fast",
  subscribesTo: ["tester.testsPassed"],
  tools: [{ documented: { params: [{ name: "summary", type: "string" }] } }],
  prompt: "You bring the README up to date with the current task, and change no code.",
});
agentCore.registerAgent("supervisor", { subscribesTo: ["planner.planTasks", "documenter"] });
await agentCore.addMemory("documenter", "Show each feature with an example.");

const task = await agentCore.run(process.argv[2]);
console.log(`${task.status}: ${task.proof?.verdict ?? "no proof"}, on ${task.result?.branch ?? "no branch"}`);
process.exitCode = task.status === "complete" ? 0 : 1;
