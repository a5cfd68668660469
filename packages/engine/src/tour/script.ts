import { readFileSync } from "node:fs";
import { z } from "zod";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";

const ScriptedReply = z.object({
  text: z.string().default(""),
  calls: z.array(z.object({ name: z.string(), input: z.json() })),
});

const Script = z.object({
  task: z.string(),
  out_of_script: z.string(),
  replies: z.record(z.string(), z.array(ScriptedReply)),
});

export function readTourScript(): z.infer<typeof Script> {
  return parseYaml(Script, readFileSync(assetPath("tour", "script.yaml"), "utf8"), "tour/script.yaml");
}
