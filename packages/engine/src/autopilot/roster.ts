import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { faultOfCriterion } from "../core/autopilot/criteria.ts";
import type { Roster } from "../core/autopilot/view.ts";
import { parseModel } from "../models/index.ts";
import { type AgentSettings, Criteria, Line, Name, Problem, Role } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";

const FILE = ["prompts", "autopilot.yaml"];
const Seat = z.strictObject({ workflow: Name, model: Line.optional(), pass: Criteria });

let builtIn: Roster | undefined;

/** Throws `invalid_input` for a model's name or a criterion that could never work. */
export function requireSoundAgents(agents: Partial<Record<Role, AgentSettings>>, place: string): void {
  for (const role of Role.options) {
    const { model, pass = [] } = agents[role] ?? {};
    if (model) parseModel(model);
    const fault = pass.map((criterion) => faultOfCriterion(role, criterion)).find(Boolean);
    if (fault) throw new Problem("invalid_input", `In ${place}, a pass criterion of ${role} is not valid. ${fault}`);
  }
}

/** The built-in agents, with the fields that the data folder's file gives in their place. */
export async function loadRoster(home: string): Promise<Roster> {
  builtIn ??= parseYaml(z.record(Role, Seat), await readFile(assetPath(...FILE), "utf8"), "autopilot.yaml");
  const path = join(home, ...FILE);
  if (!existsSync(path)) return builtIn;
  const own = parseYaml(z.partialRecord(Role, Seat.partial()), new TextDecoder().decode(await readFile(path)), path);
  requireSoundAgents(own, path);
  const roster = { ...builtIn };
  for (const role of Role.options) roster[role] = { ...roster[role], ...own[role] };
  return roster;
}
