import type { RunState } from "../core/state.ts";
import { planFaults } from "../core/swarm/plan.ts";
import { runOf, type Setback, standingUnits, swarmOf, type Unit, unitOf } from "../core/swarm/state.ts";
import { agentInterface, agentStatus } from "../core/swarm/view.ts";
import type { SentMail } from "../protocol/index.ts";
import { LISTED_PATHS, shortOutput } from "./evidence.ts";

const RECALLED_MAIL = 10;
const RECALLED_CHARACTERS = 1500;
const PATHS_OF_A_SIBLING = 10;

/** With every field, because a template may print only what is there. */
export function shownMail(mail: SentMail): Record<string, unknown> {
  return { ...mail, replyTo: mail.replyTo ?? null, interface: mail.interface ?? null };
}

function shownSetback(setback: Setback | null, share: number): Record<string, unknown> | null {
  if (setback?.kind !== "check") return setback;
  const failures = setback.check.checks.filter(({ passed }) => !passed).map((check) => shortOutput(check, share));
  return { kind: setback.check.stage, faults: setback.check.faults, failures };
}

function shownUnit(state: RunState, unit: Unit, share: number): Record<string, unknown> {
  const swarm = swarmOf(state);
  const { id, title, description = null, locks = [], checks = [] } = unit.spec;
  const status = agentStatus(swarm, unit);
  const heard = swarm.mail.slice(0, unit.heardMail).filter(({ recipients }) => recipients.includes(id));
  return {
    ...status,
    ...agentInterface(swarm, unit),
    title: title.replace(/\s+/g, " ").trim(),
    filesChanged: status.filesChanged.slice(0, LISTED_PATHS),
    description,
    locks,
    checks,
    instructions: unit.card?.instructions ?? null,
    constraints: unit.card?.constraints ?? [],
    guidance: unit.guidance,
    isReconciling: unit.isReconciling,
    setback: shownSetback(unit.setback, share),
    mail: heard
      .slice(-RECALLED_MAIL)
      .map((mail) => shownMail({ ...mail, text: mail.text.slice(0, RECALLED_CHARACTERS * share) })),
  };
}

function shownSwarm(state: RunState): Record<string, unknown> | null {
  const team = state.prepared?.team;
  if (!team) return null;
  const { swarm } = runOf(state);
  const units = swarm
    ? standingUnits(swarm).map((unit) => {
        const { id, title, status, summary } = agentStatus(swarm, unit);
        return { id, title, status, summary, files: unit.spec.files.slice(0, PATHS_OF_A_SIBLING) };
      })
    : [];
  const isAsked = swarm?.consultation && swarm.consultation.lane === state.lane?.id;
  return {
    team,
    units,
    goal: swarm?.plan.summary ?? null,
    isManual: state.options.swarm?.delegation === "manual",
    question: isAsked ? swarm.consultation?.question : null,
    faults: state.plan && state.visit?.from?.outcome === "invalid" ? planFaults(state, state.plan) : [],
  };
}

/** The values `swarm` and `unit` of a brief. Each is null where there is none. */
export function swarmValues(state: RunState, share: number): Record<"swarm" | "unit", unknown> {
  const unit = unitOf(state);
  return { swarm: shownSwarm(state), unit: unit && shownUnit(state, unit, share) };
}
