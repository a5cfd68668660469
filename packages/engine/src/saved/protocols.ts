import { type Constraint, Problem, type Protocol, type Trigger } from "../protocol/index.ts";
import { type ProtocolFile, readProtocol } from "./protocol-file.ts";
import { inRepository, type Listing, onShelf, type Shelf, take } from "./shelf.ts";

/** Those that hold for one task and all that they inherit from. It bounds the depth too. */
const MOST_FILES = 50;

interface Heir extends ProtocolFile {
  label: string;
  /** Each once, and after those that it inherits from. */
  ancestors: Heir[];
}

/** Reads each file once, however many ways lead to it. */
async function readWithAncestors(files: Listing, names: string[]): Promise<Heir[]> {
  const known = new Map<string, Heir>();
  async function read(name: string, asker: string, trail: string[]): Promise<Heir> {
    const saved = await take(files, { kind: "protocol", name, asker });
    if (trail.includes(saved.name)) {
      const ring = [...trail.slice(trail.indexOf(saved.name)), saved.name].join(" → ");
      throw new Problem("invalid_input", `These protocols inherit from each other: ${ring}. Take a depends_on out.`);
    }
    const earlier = known.get(saved.name);
    if (earlier) return earlier;
    if (known.size + trail.length >= MOST_FILES) {
      throw new Problem("invalid_input", `A task may have ${MOST_FILES} protocols, with those inherited. Use fewer.`);
    }
    const file = readProtocol(saved);
    const ancestors = new Set<Heir>();
    for (const parentName of file.parents) {
      const parent = await read(parentName, saved.label, [...trail, saved.name]);
      for (const ancestor of [...parent.ancestors, parent]) ancestors.add(ancestor);
    }
    const heir = { ...file, label: saved.label, ancestors: [...ancestors] };
    known.set(saved.name, heir);
    return heir;
  }
  const chosen = new Set<Heir>();
  for (const name of names) chosen.add(await read(name, "The task", []));
  return [...chosen];
}

/** A rule gives way only to one of an heir of its own file, so two parents never cancel each other's. */
function standing<Rule>(line: Heir[], rulesOf: (file: Heir) => Rule[], keyOf: (rule: Rule) => string): Rule[] {
  return line.flatMap((file) => {
    const replaced = new Set(line.flatMap((heir) => (heir.ancestors.includes(file) ? rulesOf(heir).map(keyOf) : [])));
    return rulesOf(file).filter((rule) => !replaced.has(keyOf(rule)));
  });
}

function flattened(heir: Heir): Protocol {
  const line = [...heir.ancestors, heir];
  return {
    name: heir.name,
    version: heir.version,
    constraints: standing(
      line,
      ({ constraints }) => constraints,
      ({ name }) => name.toLowerCase(),
    ),
    // The first trigger that fits is the one that acts, so an heir's come before those that it inherits.
    triggers: standing(
      line.toReversed(),
      ({ triggers }) => triggers,
      ({ on, action }) => `${on} ${action}`,
    ),
  };
}

/** Violations and the count of a trigger's firings go by the protocol's name. */
function requireDistinctNames(heirs: Heir[]): void {
  for (const heir of heirs) {
    const twin = heirs.find((other) => other !== heir && other.name === heir.name);
    if (!twin) continue;
    throw new Problem("invalid_input", `${heir.label} and ${twin.label} both have the name ${heir.name}. Change one.`);
  }
}

/** Those named, or else all of the repository's own, each with what it inherits. */
export async function loadProtocols(shelf: Shelf, named: string[] | undefined): Promise<Protocol[]> {
  const names = named ?? [...inRepository(shelf.tree, "protocol").keys()];
  if (names.length === 0) return [];
  const chosen = await readWithAncestors(await onShelf(shelf, "protocol"), names);
  const youngest = chosen.filter((heir) => !chosen.some(({ ancestors }) => ancestors.includes(heir)));
  requireDistinctNames(youngest);
  // What two of them inherit from one file holds once.
  const applied = new Set<Constraint | Trigger>();
  const isNew = (rule: Constraint | Trigger): boolean => !applied.has(rule) && Boolean(applied.add(rule));
  return youngest.map(flattened).map(({ constraints, triggers, ...protocol }) => ({
    ...protocol,
    constraints: constraints.filter(isNew),
    triggers: triggers.filter(isNew),
  }));
}
