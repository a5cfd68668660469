import { readFileSync } from "node:fs";
import { z } from "zod";
import type { WorkingAgent } from "../core/loop/state.ts";
import type { Note } from "../ports/notes.ts";
import { type DesktopTool, isDesktopTool, type ToolName, type ToolOffer } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { offerHandOff } from "./hand-off.ts";
import { type Shape, shapeOf } from "./schemas.ts";

/** A nested field is named by its path, as in `steps.title`. */
const Fields = z.record(z.string(), z.string());
const Descriptions = z.record(z.string(), z.object({ description: z.string(), fields: Fields }));

let descriptions: z.infer<typeof Descriptions> | undefined;

export function offerTools(names: readonly ToolName[], { isSwarm = false } = {}): ToolOffer[] {
  descriptions ??= parseYaml(Descriptions, readFileSync(assetPath("prompts", "tools.yaml"), "utf8"), "tools.yaml");
  return names.map((name) => {
    const words = descriptions?.[name === "submit_plan" && isSwarm ? "submit_plan_of_units" : name];
    if (!words) throw new Error(`prompts/tools.yaml does not describe the tool "${name}".`);
    return {
      name,
      description: words.description,
      inputSchema: describe(shapeOf(name, { isSwarm }), words.fields, ""),
    };
  });
}

export function builtInTools(
  { tools, submit, member }: WorkingAgent,
  isUsable: (name: DesktopTool) => boolean,
): ToolName[] {
  const isReplaced = (name: string): boolean => member?.tools.some((own) => own.name === name) ?? false;
  const usable = tools.filter((name) => !isReplaced(name) && (!isDesktopTool(name) || isUsable(name)));
  return member && !member.closes ? usable : [...usable, submit];
}

export function offerAgentTools(
  agent: WorkingAgent,
  { isSwarm, hasDesktop, note }: { isSwarm: boolean; hasDesktop: boolean; note: Note },
): ToolOffer[] {
  const ofTeam = agent.member?.tools.map((tool) => offerHandOff(tool, note("hand_off_description"))) ?? [];
  return [
    ...offerTools(
      builtInTools(agent, () => hasDesktop),
      { isSwarm },
    ),
    ...ofTeam,
  ];
}

/** Uses only the keywords that every provider accepts. The limits are checked when a call arrives. */
function describe(shape: Shape, fields: z.infer<typeof Fields>, prefix: string): ToolOffer["inputSchema"] {
  const properties = Object.entries(shape.properties ?? {}).map(([name, field]) => {
    const description = fields[prefix + name];
    return [name, { ...describe(field, fields, `${prefix}${name}.`), ...(description && { description }) }];
  });
  return {
    type: shape.type,
    ...(shape.enum && { enum: shape.enum }),
    ...(shape.items && { items: describe(shape.items, fields, prefix) }),
    ...(shape.properties && { properties: Object.fromEntries(properties) }),
    ...(shape.required && { required: shape.required }),
  };
}
