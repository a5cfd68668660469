import {
  ALL,
  ENGINE,
  MAX_UNITS,
  PERSON,
  type PlanStep,
  type PlanSubmission,
  SENIOR,
  type TaskOptions,
} from "../../protocol/index.ts";
import type { RunState } from "../state.ts";
import { titleOf } from "../title.ts";
import { overlap, placeOf } from "./ownership.ts";
import { isFinished, standingUnits, swarmOf, type UnitSpec, unitOf } from "./state.ts";

const MOST_FAULTS = 20;
const ID_CHARACTERS = 64;
const OWNED_THINGS = ["tables", "endpoints", "components"] as const;

/** An id goes into URLs and is typed in messages, so its spelling is made plain. */
export function idOf(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return [...words.join("-")].slice(0, ID_CHARACTERS).join("");
}

function specOf(step: PlanStep, unnamed: string): UnitSpec {
  return { ...step, id: idOf(step.id ?? "") || unnamed, dependsOn: [...new Set(step.dependsOn?.map(idOf))] };
}

/** The units that a plan makes. */
export function specsOf({ steps }: PlanSubmission, { task, swarm }: TaskOptions): UnitSpec[] {
  if (swarm?.delegation !== "manual") return steps.map((step, place) => specOf(step, `unit-${place + 1}`));
  const titles = [...new Set(steps.map(({ title }) => title.trim()).filter(Boolean))];
  const description = steps.map(({ title, description = "" }) => `${title}\n${description}`.trim()).join("\n\n");
  const milestones = titles.map((title) => ({ title, weight: 1 }));
  return [{ id: "whole", title: titleOf(task), description, milestones, files: [], risk: "low", dependsOn: [] }];
}

/** What takes a unit's place, by a plan that was made in its lane: itself revised, or its parts. */
export function successorsOf(old: UnitSpec, { steps }: PlanSubmission): UnitSpec[] {
  const parts = steps.map((step, place) => specOf(step, `${old.id}-${place + 1}`));
  const [only] = parts;
  const inherited = (part: UnitSpec): string[] => [...new Set([...old.dependsOn, ...part.dependsOn])];
  if (only && parts.length === 1) return [{ ...old, ...only, id: old.id, dependsOn: inherited(only) }];
  return parts.map((part) => ({ ...part, dependsOn: inherited(part) }));
}

export function rewired(spec: UnitSpec, replaced: string, successors: UnitSpec[]): UnitSpec {
  if (!spec.dependsOn.includes(replaced)) return spec;
  return {
    ...spec,
    dependsOn: spec.dependsOn.flatMap((id) => (id === replaced ? successors.map(({ id }) => id) : id)),
  };
}

function findCycle(specs: UnitSpec[]): string[] | null {
  const byId = new Map(specs.map((spec) => [spec.id, spec]));
  const cleared = new Set<string>();
  function visit(id: string, trail: string[]): string[] | null {
    if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id];
    if (cleared.has(id)) return null;
    for (const next of byId.get(id)?.dependsOn ?? []) {
      const cycle = visit(next, [...trail, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return null;
  }
  return specs.reduce<string[] | null>((found, { id }) => found ?? visit(id, []), null);
}

function graphFaults(specs: UnitSpec[], retired: string[]): string[] {
  const ids = specs.map(({ id }) => id);
  const published = specs.flatMap(({ publishes = [] }) => publishes.map(({ name }) => name));
  const cycle = findCycle(specs);
  const taken = [ALL, SENIOR, PERSON, ENGINE, ...retired];
  return [
    ...(specs.length + retired.length > MAX_UNITS ? [`A swarm may have ${MAX_UNITS} units. Make fewer.`] : []),
    ...ids
      .filter((id, place) => ids.indexOf(id) < place || taken.includes(id))
      .map((id) => `The id "${id}" is taken. Give each unit one of its own.`),
    ...specs.flatMap(({ id, dependsOn, needs = [] }) => [
      ...dependsOn
        .filter((other) => !ids.includes(other))
        .map((other) => `"${id}" depends on "${other}", which is no unit. The ids are: ${ids.join(", ")}.`),
      ...needs
        .filter((name) => !published.includes(name))
        .map((name) => `"${id}" needs the interface "${name}", which no unit publishes. Publish it, or drop the need.`),
    ]),
    ...published
      .filter((name, place) => published.indexOf(name) < place)
      .map((name) => `The interface "${name}" is published twice. Leave it to one unit.`),
    ...(cycle ? [`These units wait for each other: ${cycle.join(" → ")}. Take a dependency out.`] : []),
  ];
}

function doubleClaims(one: UnitSpec, other: UnitSpec): string[] {
  const lower = (names: string[] = []): string[] => names.map((name) => name.toLowerCase());
  const shared = [
    ...one.files.filter((path) => other.files.some((theirs) => overlap(path, theirs))),
    ...OWNED_THINGS.flatMap(
      (kind) => one[kind]?.filter((name) => lower(other[kind]).includes(name.toLowerCase())) ?? [],
    ),
  ];
  return shared.map(
    (name) =>
      `"${one.id}" and "${other.id}" both own ${name}. Give it to one of them, or to neither and list it under the locks of both.`,
  );
}

function ownershipFaults(specs: UnitSpec[], beside: UnitSpec[]): string[] {
  return specs.flatMap((spec, place) => [
    ...spec.files
      .filter((path) => placeOf(path).includes("*"))
      .map((path) => `"${spec.id}" owns the pattern ${path}. Name files or folders instead.`),
    ...[...specs.slice(place + 1), ...beside].flatMap((other) => doubleClaims(spec, other)),
  ]);
}

/** Why these units can't be a swarm. */
export function faultsAmong(specs: UnitSpec[]): string[] {
  return [...graphFaults(specs, []), ...ownershipFaults(specs, [])].slice(0, MOST_FAULTS);
}

/** Why a plan can't be carried out: as the run's, or in a lane as its unit's successor. None outside a swarm. */
export function planFaults(state: RunState, plan: PlanSubmission): string[] {
  const unit = unitOf(state);
  if (!unit) return state.workflow.lane ? faultsAmong(specsOf(plan, state.options)) : [];
  const swarm = swarmOf(state);
  const successors = successorsOf(unit.spec, plan);
  const others = standingUnits(swarm).flatMap((other) =>
    other === unit ? [] : rewired(other.spec, unit.spec.id, successors),
  );
  const retired = [...swarm.units.values()].filter((each) => each.isSplit || (each === unit && successors.length > 1));
  // What a finished unit owned may be handed on.
  const rivals = others.filter(({ id }) => !isFinished(swarm.lanes.get(id)));
  return [
    ...graphFaults(
      [...others, ...successors],
      retired.map(({ spec }) => spec.id),
    ),
    ...ownershipFaults(successors, rivals),
  ].slice(0, MOST_FAULTS);
}
