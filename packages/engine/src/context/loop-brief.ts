import { openTasks, seatOf } from "../core/loop/board.ts";
import { submitTools, subscribersOf } from "../core/loop/state.ts";
import { currentAgent, type RunState } from "../core/state.ts";
import { type Interaction, shortened } from "../protocol/index.ts";

const SHOWN_DONE_TASKS = 30;
const SHOWN_EARLIER = 10;
const EARLIER_CHARACTERS = 1500;
const NEWS_CHARACTERS = 20_000;
const LEAST_CHARACTERS = 300;

function shown({ from, tool, input }: Interaction, room: number): Record<string, unknown> {
  const lines = Object.entries(input).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return { from, tool, input, text: shortened(lines.join("\n"), Math.max(LEAST_CHARACTERS, Math.floor(room))) };
}

/** The value `loop` of a template: the board as the agent at work needs it. */
export function loopValue(state: RunState, share: number): Record<string, unknown> | null {
  const agent = currentAgent(state);
  if (!state.loop || !agent.member) return null;
  const { board, team } = state.loop;
  const { inbox, memory, goals } = seatOf(board, agent.name);
  const isNews = ({ id }: Interaction): boolean => inbox.some((news) => news.id === id);
  const open = openTasks(board);
  const done = board.tasks.filter(({ status }) => status === "done");
  return {
    agent: agent.name,
    agents: team.agents.map(({ name }) => name),
    closer: team.agents.find(({ closes }) => closes)?.name,
    tools: submitTools(agent).map((name) => ({ name, wakes: subscribersOf(team, agent.name, name) })),
    goals: goals.filter((goal) => goal !== state.options.task),
    memory: memory.slice(memory.length - Math.ceil(memory.length * Math.min(1, share))),
    task: open[0] ?? null,
    tasks: [...done.slice(-SHOWN_DONE_TASKS), ...open],
    news: inbox.map((each) => shown(each, NEWS_CHARACTERS * share)),
    earlier: board.interactions
      .filter((each) => !isNews(each))
      .slice(-SHOWN_EARLIER)
      .map((each) => shown(each, EARLIER_CHARACTERS * share)),
  };
}
