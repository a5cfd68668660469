import { readdirSync, readFileSync } from "node:fs";
import { z } from "zod";
import type { Note } from "../ports/notes.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { compileTemplate, type Template } from "./templates.ts";

const NotesFile = z.record(z.string(), z.string());

export function loadNotes(): Note {
  const templates = new Map<string, Template>();
  for (const file of readdirSync(assetPath("prompts", "notes"))) {
    const notes = parseYaml(NotesFile, readFileSync(assetPath("prompts", "notes", file), "utf8"), file);
    for (const [name, source] of Object.entries(notes)) {
      if (templates.has(name)) throw new Error(`The note "${name}" is defined twice.`);
      templates.set(name, compileTemplate(source));
    }
  }
  return (name, values = {}) => {
    const template = templates.get(name);
    if (!template) throw new Error(`There is no note named "${name}".`);
    return template(values);
  };
}
