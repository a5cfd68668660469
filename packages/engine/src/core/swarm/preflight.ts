import type { Card, Preflight, PreflightCheck } from "../../protocol/index.ts";
import { affordsAgents } from "../budget.ts";
import type { RunState } from "../state.ts";
import { cardsFor, limitOf, misfit } from "./cards.ts";
import { heldLocks, overlap } from "./ownership.ts";
import { activeUnits, currentUnit, isFinished, runOf, swarmOf, teamOf, type Unit, type UnitSpec } from "./state.ts";

function flawOf({ title, files, milestones = [] }: UnitSpec): string | null {
  if (title.trim() === "") return "It has no title.";
  const outside = files.find((path) => /^\s*(\/|[a-z]:[\\/])|(^|\/)(\.\.|\.git)(\/|$)/i.test(path));
  if (outside) return `It owns ${outside}, which is no path inside the repository.`;
  const weightless = milestones.find(({ weight }) => weight <= 0);
  if (weightless) return `Its milestone "${weightless.title}" needs a weight above 0.`;
  const titles = new Set(milestones.map(({ title }) => title.toLowerCase()));
  return titles.size < milestones.length ? "Two of its milestones have the same title." : null;
}

/** Those of the holder's locks that keep another unit from starting. */
export function locksInTheWay(holder: Unit, { locks = [] }: UnitSpec): string[] {
  return heldLocks(holder).filter((held) => locks.some((lock) => overlap(lock, held)));
}

function choiceOf(cards: Card[], chosen: Card, spec: UnitSpec): string {
  const asked = spec.agent?.toLowerCase();
  if (!asked || asked === chosen.name) return `It goes to ${chosen.name}.`;
  const card = cards.find(({ name }) => name === asked);
  const why = card ? (misfit(card, spec) ?? `${asked} is busy`) : `The team has no ${asked}`;
  return `${why}, so it goes to ${chosen.name}.`;
}

function shortage(state: RunState, active: Unit[]): string | null {
  if (active.length >= teamOf(state).max_agents) return "As many agents as may work at once are at work.";
  // With nobody at work, only a try shows whether the budget will do.
  if (active.length === 0 || affordsAgents(runOf(state), active.length + 1)) return null;
  return "The budget that is left is too small for one more agent at once.";
}

/** Whether the lane's unit may start now. */
export function preflightOf(state: RunState): Preflight {
  const { spec } = currentUnit(state);
  const swarm = swarmOf(state);
  const checks: Preflight["checks"] = [];
  const pass = (name: PreflightCheck, detail = ""): void => void checks.push({ name, passed: true, detail });
  const stop = (outcome: Preflight["outcome"], name: PreflightCheck, detail: string): Preflight => ({
    outcome,
    checks: [...checks, { name, passed: false, detail }],
    agent: null,
  });
  // An agent has to put it right, and needs a place like any other.
  const reject = (name: PreflightCheck, detail: string): Preflight =>
    stop(shortage(state, activeUnits(swarm)) ? "held" : "rejected", name, detail);

  const flaw = flawOf(spec);
  if (flaw) return reject("valid", flaw);
  pass("valid");

  const unfinished = spec.dependsOn.filter((id) => !isFinished(swarm.lanes.get(id)));
  if (unfinished.length > 0) return stop("queued", "dependencies", `It comes after ${unfinished.join(", ")}.`);
  pass("dependencies");

  const active = activeUnits(swarm);
  const held = active.flatMap((unit) => locksInTheWay(unit, spec).map((lock) => `${unit.spec.id} holds ${lock}`));
  if (held.length > 0) return stop("waiting", "locks", `${held.join(", and ")}.`);
  pass("locks");

  const { agents } = teamOf(state);
  const able = cardsFor(agents, spec);
  const [best] = able;
  if (!best)
    return reject("capabilities", `No agent can take it: ${agents.map((each) => misfit(each, spec)).join("; ")}.`);
  const isFree = (card: Card): boolean =>
    active.filter((unit) => unit.card?.name === card.name).length < limitOf(card, "max_parallel");
  const card = able.find(isFree);
  pass("capabilities", choiceOf(agents, card ?? best, spec));

  if (!card) return stop("held", "resources", "Every agent that can take it is busy.");
  const lacking = shortage(state, active);
  if (lacking) return stop("held", "resources", lacking);
  pass("resources");
  return { outcome: "ready", checks, agent: card.name };
}
