import {
  type AgentState,
  type EventOf,
  type Interaction,
  type LoopAgent,
  type LoopChange,
  type LoopProgress,
  type LoopTask,
  MAX_NOTES,
  MAX_OPEN_TASKS,
  Problem,
} from "../../protocol/index.ts";

/** All that a board holds has a limit, so that a hand-off costs the same however many came before. */
const KEPT_INTERACTIONS = 20;
const KEPT_CLOSED_TASKS = 100;

interface Seat extends Pick<AgentState, "name" | "model" | "memory" | "goals" | "turns"> {
  /** What it has yet to act on. */
  inbox: Interaction[];
}

/** What a team knows, apart from its conversations and its files. */
export interface Board {
  seats: ReadonlyMap<string, Seat>;
  tasks: LoopTask[];
  interactions: Interaction[];
  /** Who is to have a turn. An agent stays first until it has handed off. */
  queue: string[];
  handOffs: number;
  lastTaskId: number;
}

function inOrder<Item extends { id: number }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()].sort((a, b) => a.id - b.id);
}

export function openTasks({ tasks }: Board): LoopTask[] {
  return tasks.filter(({ status }) => status === "open");
}

export function withTasks(board: Board, tasks: LoopTask[]): Board {
  const aged = new Set(tasks.filter(({ status }) => status !== "open").slice(0, -KEPT_CLOSED_TASKS));
  const lastTaskId = Math.max(board.lastTaskId, tasks.at(-1)?.id ?? 0);
  return { ...board, tasks: tasks.filter((task) => !aged.has(task)), lastTaskId };
}

export function withTask(board: Board, id: number | undefined, change: (task: LoopTask) => Partial<LoopTask>): Board {
  return withTasks(
    board,
    board.tasks.map((task) => (task.id === id ? { ...task, ...change(task) } : task)),
  );
}

export function addTasks(board: Board, agent: string, titles: string[]): Board {
  const added = titles.map(
    (title, place): LoopTask => ({
      id: board.lastTaskId + place + 1,
      title,
      status: "open",
      failures: 0,
      agents: [agent],
    }),
  );
  return withTasks(board, [...board.tasks, ...added]);
}

export function seatOf({ seats }: Board, name: string): Seat {
  const seat = seats.get(name);
  if (seat) return seat;
  throw new Problem("invalid_input", `There is no agent "${name}". The agents are: ${[...seats.keys()].join(", ")}.`);
}

export function withSeat(board: Board, name: string, change: (seat: Seat) => Partial<Seat>): Board {
  const seat = seatOf(board, name);
  return { ...board, seats: new Map(board.seats).set(name, { ...seat, ...change(seat) }) };
}

/** Records an interaction and wakes those that it is for. */
export function post(board: Board, sent: Omit<Interaction, "id">): Board {
  const interaction = { id: (board.interactions.at(-1)?.id ?? 0) + 1, ...sent };
  const told = sent.to.reduce(
    (next, name) => withSeat(next, name, ({ inbox }) => ({ inbox: [...inbox, interaction].slice(-KEPT_INTERACTIONS) })),
    board,
  );
  // The engine's own call comes before whatever was waiting.
  const queue = sent.from === null ? [...sent.to, ...board.queue] : [...board.queue, ...sent.to];
  const interactions = [...board.interactions, interaction].slice(-KEPT_INTERACTIONS);
  return { ...told, interactions, queue: [...new Set(queue)] };
}

/** `progress` may come from another team. Its tasks are kept, and so is the state of each agent that both have. */
export function openBoard(
  agents: Pick<LoopAgent, "name" | "model">[],
  { goal, progress }: { goal?: string; progress?: LoopProgress } = {},
): Board {
  const earlier = new Map(Object.entries(progress?.agents ?? {}));
  const seats = new Map(
    agents.map(({ name, model = null }): [string, Seat] => {
      const { memory = [], goals = [], turns = 0, interactions = [], unanswered = [] } = earlier.get(name) ?? {};
      const inbox = interactions.filter(({ id }) => unanswered.includes(id)).slice(-KEPT_INTERACTIONS);
      const all = [...new Set([...(goal === undefined ? [] : [goal]), ...goals])].slice(0, MAX_NOTES);
      return [name, { name, model, memory, goals: all, turns, inbox }];
    }),
  );
  const tasks = inOrder([...earlier.values()].flatMap((agent) => agent.tasks)).map((task) => {
    const present = task.agents.filter((name) => seats.has(name));
    return { ...task, agents: present.length > 0 ? present : [...seats.keys()].slice(0, 1) };
  });
  const interactions = inOrder([...earlier.values()].flatMap((agent) => agent.interactions)).slice(-KEPT_INTERACTIONS);
  const queue = [...new Set(progress?.queue)].filter((name) => seats.has(name));
  return withTasks({ seats, tasks: [], interactions, queue, handOffs: progress?.handOffs ?? 0, lastTaskId: 0 }, tasks);
}

export function agentState(board: Board, name: string): AgentState {
  const { inbox, turns, ...seat } = seatOf(board, name);
  const own = board.interactions.filter(({ from, to }) => from === name || to.includes(name));
  return {
    ...seat,
    tasks: board.tasks.filter(({ agents }) => agents.includes(name)),
    interactions: inOrder([...inbox, ...own]),
    unanswered: inbox.map(({ id }) => id),
    turns,
  };
}

export function progressOf(board: Board): LoopProgress {
  const agents = Object.fromEntries([...board.seats.keys()].map((name) => [name, agentState(board, name)]));
  return { agents, queue: board.queue, handOffs: board.handOffs };
}

type Knowledge = NonNullable<EventOf<"run_rewound">["board"]>;

export function knowledgeOf({ tasks, seats }: Board): Knowledge {
  return { tasks, seats: [...seats.values()].map(({ name, memory }) => ({ name, memory })) };
}

/** Nobody is left due to act on work that is undone. The hand-offs stay, since their ids may only rise. */
export function rewoundBoard(board: Board, { tasks, seats }: Knowledge): Board {
  return seats.reduce(
    (next, { name, memory }) => withSeat(next, name, () => ({ memory, inbox: [] })),
    withTasks({ ...board, queue: [] }, tasks),
  );
}

function requireTask({ tasks }: Board, id: number): void {
  if (tasks.some((task) => task.id === id)) return;
  throw new Problem("invalid_input", `There is no task ${id}. Take the id from an agent's tasks.`);
}

function withinTaskLimit(board: Board): Board {
  if (openTasks(board).length <= MAX_OPEN_TASKS) return board;
  throw new Problem("too_large", `A loop may have ${MAX_OPEN_TASKS} open tasks. Finish or remove one first.`);
}

/** Throws a `Problem` for a change that does not fit the board. */
export function changeBoard(board: Board, change: LoopChange): Board {
  switch (change.kind) {
    case "add_task":
      return withinTaskLimit(addTasks(board, seatOf(board, change.agent).name, [change.title]));
    case "update_task":
      requireTask(board, change.id);
      return withinTaskLimit(
        withTask(board, change.id, ({ title, status }) => ({
          title: change.title ?? title,
          status: change.status ?? status,
        })),
      );
    case "remove_task":
      requireTask(board, change.id);
      return { ...board, tasks: board.tasks.filter(({ id }) => id !== change.id) };
    default: {
      const list = change.kind.endsWith("memory") ? "memory" : "goals";
      return withSeat(board, change.agent, (seat) => {
        const others = seat[list].filter((text) => text !== change.text);
        return { [list]: change.kind.startsWith("add") ? [...others, change.text].slice(-MAX_NOTES) : others };
      });
    }
  }
}
