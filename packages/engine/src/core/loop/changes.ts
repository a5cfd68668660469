import type { AgentChange, AgentChanges, LoopTask } from "../../protocol/index.ts";
import { agentState, type Board } from "./board.ts";

function listChanges(source: string, kind: "memory" | "goal", was: string[], now: string[]): AgentChange[] {
  const only = (type: AgentChange["type"], these: string[], others: string[]): AgentChange[] =>
    these.filter((text) => !others.includes(text)).map((object) => ({ source, type, kind, object }));
  return was === now ? [] : [...only("removed", was, now), ...only("added", now, was)];
}

function seatChanges(before: Board, after: Board, source: string): AgentChange[] {
  const [was, now] = [before.seats.get(source), after.seats.get(source)];
  const whole = (type: AgentChange["type"], board: Board): AgentChange[] => [
    { source, type, kind: "agent", object: agentState(board, source) },
  ];
  if (!was) return whole("added", after);
  if (!now) return whole("removed", before);
  return [
    ...(was.turns === now.turns && was.model === now.model ? [] : whole("modified", after)),
    ...listChanges(source, "memory", was.memory, now.memory),
    ...listChanges(source, "goal", was.goals, now.goals),
  ];
}

function taskChanges(before: Board, after: Board, actor: string | undefined): AgentChange[] {
  const change = (type: AgentChange["type"], object: LoopTask): AgentChange[] =>
    [actor ?? object.agents[0] ?? []].flat().map((source) => ({ source, type, kind: "task", object }));
  const [was, kept] = [new Map(before.tasks.map((task) => [task.id, task])), new Set(after.tasks.map(({ id }) => id))];
  return [
    ...before.tasks.flatMap((task) => (kept.has(task.id) ? [] : change("removed", task))),
    ...after.tasks.flatMap((task) => {
      const earlier = was.get(task.id);
      if (!earlier) return change("added", task);
      return earlier === task || JSON.stringify(earlier) === JSON.stringify(task) ? [] : change("modified", task);
    }),
  ];
}

/** An interaction that only ages out of the board is no news. */
function interactionChanges(before: Board, after: Board): AgentChange[] {
  const known = before.interactions.at(-1)?.id ?? 0;
  return after.interactions
    .filter(({ id }) => id > known)
    .flatMap((object) =>
      (object.from === null ? object.to : [object.from]).map(
        (source): AgentChange => ({ source, type: "added", kind: "interaction", object }),
      ),
    );
}

/** `actor` is the source of what has changed in the tasks. Without one, it is the agent that added each. */
export function changesBetween(before: Board, after: Board, actor?: string): AgentChanges {
  const names = [...new Set([...before.seats.keys(), ...after.seats.keys()])];
  const changes = [
    ...names.flatMap((name) => seatChanges(before, after, name)),
    ...taskChanges(before, after, actor),
    ...interactionChanges(before, after),
  ].filter(({ source }) => names.includes(source));
  const concerned = new Set(
    changes.flatMap((change) => [
      change.source,
      ...(change.kind === "task" ? change.object.agents : []),
      ...(change.kind === "interaction" ? change.object.to : []),
    ]),
  );
  const agents = names
    .filter((name) => concerned.has(name))
    .map((name) => [name, agentState(after.seats.has(name) ? after : before, name)]);
  return { changes, agents: Object.fromEntries(agents) };
}
