import { posix } from "node:path";
import { filesBelow } from "../context/authored/source.ts";
import { orFault } from "../context/authored/text.ts";
import { gainsKey } from "../keys/redaction.ts";
import { createDenyList } from "../policy/deny-list.ts";
import type { ToolContext } from "../ports/tools.ts";
import { type Finished, failure, success } from "../tools/results.ts";
import { isBinary } from "../tools/text.ts";
import type { Scene } from "./actions/action.ts";
import type { Skill } from "./registry.ts";

const MAX_LISTED_FILES = 50;
const MAX_COPIED_FILES = 500;
const MAX_COPIED_BYTES = 20 * 1024 * 1024;
const PAGE_CHARACTERS = 30_000;
/** In the workspace, where the sandbox takes files, but never part of the change. */
const COPIES = ".git/skills";

type Use = Pick<Scene, "input" | "tool" | "keys">;

const isSecret = createDenyList([], []);

/** A skill on the server's disk may be anyone's, so a link in it must not bring in another of the server's files. */
async function filesOf({ files, path, source }: Skill): Promise<string[]> {
  const folder = posix.dirname(path);
  const inside = `${await files.realPath(folder)}/`;
  const names: string[] = [];
  for (const each of await filesBelow(files, folder)) {
    const [name, real] = [each.slice(folder.length + 1), await files.realPath(each)];
    if (real === null) continue;
    if (source === "repository" || (real.startsWith(inside) && !isSecret(real.slice(inside.length)))) names.push(name);
  }
  return names;
}

function bytesOf({ files, path }: Skill, name: string): Promise<Buffer | null> {
  return orFault(name, [], () => files.read(posix.join(posix.dirname(path), name)));
}

/** Puts a skill's files where commands can run them. `uncopied` counts those that are not there. */
async function copyIn(
  skill: Skill,
  names: string[],
  { tool, keys }: Use,
): Promise<{ folder: string; uncopied: number }> {
  const sandbox = await tool.sandbox();
  const folder = `${COPIES}/${skill.name.replaceAll("/", "-")}`;
  let [room, copied] = [MAX_COPIED_BYTES, 0];
  for (const name of names.slice(0, MAX_COPIED_FILES)) {
    const bytes = await bytesOf(skill, name);
    if (!bytes || bytes.length > room || (await gainsKey(bytes, keys, async () => null))) continue;
    room -= bytes.length;
    const mode = bytes.toString("latin1", 0, 2) === "#!" ? "100755" : "100644";
    if ("path" in (await sandbox.write(`${folder}/${name}`, bytes, mode))) copied++;
  }
  return { folder: `${sandbox.root}/${folder}`, uncopied: names.length - copied };
}

async function placeOf(skill: Skill, names: string[], use: Use): Promise<Record<string, unknown>> {
  if (skill.source === "repository") return { folder: await skill.files.realPath(posix.dirname(skill.path)) };
  return names.length > 1 && use.tool.offered.includes("bash") ? copyIn(skill, names, use) : {};
}

/** A text that is too long for one result comes in pages, which `FILE#2` and so on ask for. */
function paged(text: string, { file, page }: { file: string; page: number }, tool: ToolContext): string {
  const size = Math.floor(Math.min(PAGE_CHARACTERS, tool.resultCharacters * 0.7));
  const pages = Math.max(1, Math.ceil(text.length / size));
  const shown = Math.min(page, pages);
  return tool.note("skill_page", { text: text.slice((shown - 1) * size, shown * size), file, page: shown, pages });
}

/** A skill's instructions, or the one of its files that `input` names. */
export async function instructionsOf(skill: Skill, use: Use): Promise<Finished> {
  const { input, tool } = use;
  const names = await filesOf(skill);
  const own = posix.basename(skill.path);
  const [, asked = "", number = "1"] = /^(?:\.\/)?(.*?)(?:#([1-9]\d{0,5}))?$/s.exec(input) ?? [];
  const page = Number(number);
  if (asked === own) return success(paged(skill.body.trim(), { file: own, page }, tool));
  if (names.includes(asked)) {
    const bytes = await bytesOf(skill, asked);
    if (!bytes || isBinary(bytes)) return failure(tool, "skill_file_not_text", { file: asked });
    return success(paged(new TextDecoder().decode(bytes), { file: asked, page }, tool));
  }
  const others = names.filter((name) => name !== own);
  return success(
    tool.note("skill_instructions", {
      name: skill.name,
      body: paged(skill.body.trim(), { file: own, page: 1 }, tool),
      files: others.slice(0, MAX_LISTED_FILES),
      more: others.length - MAX_LISTED_FILES,
      missing: /^\S+\.\w+$/.test(asked) ? asked : null,
      ...(await placeOf(skill, names, use)),
    }),
  );
}
