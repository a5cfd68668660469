import type { Command } from "commander";
import { WHICH_ENGINE } from "./shared.ts";

const BUILD = "the build's task name, such as gentle-fox-42, or its id";
const SKILL = "the name of a skill in your library";

const BUILDS = `
The skill's folder is kept in step with the build: edit context/clarifications.md
or any other file there, and it counts when you hand in. On a terminal the
questions are also asked one by one. The same build is open in the IDE.

${WHICH_ENGINE}

Exit codes: 0 the skill passes, 1 it does not or a step failed, 2 wrong usage or
input, 3 needs a person.`;

function withBuildOptions(command: Command): Command {
  return command
    .option("--dir <folder>", "the skill's folder (default: ./NAME, after the skill)")
    .option("--model <model>", "as provider/model, or opus, sonnet or haiku")
    .option("--budget <tokens>", "the most tokens for the whole build")
    .option("--max-cost <dollars>", "the most US dollars for the whole build")
    .option("--json", "print the task and its build as JSON when it ends or waits, and ask nothing")
    .addHelpText("after", BUILDS);
}

function addBuildCommands(skill: Command): void {
  const load = (): Promise<typeof import("../commands/skill.ts")> => import("../commands/skill.ts");
  const start = skill
    .command("new")
    .summary("be interviewed, and get a tested skill")
    .argument("[text]", "what the skill is about, in your own words; - reads it from standard input")
    .option("--name <name>", "such as invoice-rules (default: made from the text)")
    .option("--purpose <text>", "what agents should be able to do with it")
    .option("--description <text>", "one sentence on it")
    .option("--tags <tags>", "separated by commas")
    .option("--industry <text>", "such as logistics")
    .option("--function <text>", "the part of a business that it serves, such as billing");
  withBuildOptions(start).action(async (text: string | undefined, options: unknown) => {
    process.exitCode = await (await load()).newSkillCommand(text, options);
  });

  const resume = skill
    .command("resume")
    .summary("go on with a build, wherever it was begun")
    .argument("[task]", `${BUILD} (default: that of the folder)`)
    .option("--submit", "hand in the answers, or confirm the decisions, as the files have them")
    .option("--anyway", "hand in the answers with no further evaluation")
    .option("--back <step>", "do that step again, which makes the later ones stale");
  withBuildOptions(resume).action(async (task: string | undefined, options: unknown) => {
    process.exitCode = await (await load()).resumeSkillCommand(task, options);
  });

  const refine = skill
    .command("refine")
    .summary("revise a skill of your library, and test it again")
    .argument("<name>", SKILL)
    .argument("<text>", "what should change");
  withBuildOptions(refine).action(async (from: string, text: string, options: object) => {
    process.exitCode = await (await load()).newSkillCommand(text, { ...options, from });
  });
}

function addLibraryCommands(skill: Command): void {
  const load = (): Promise<typeof import("../commands/skill-library.ts")> => import("../commands/skill-library.ts");
  const replaces = "replace a skill of the same name in your library";
  skill
    .command("install")
    .summary("install a build's skill for you or for a repository")
    .argument("<name>", `${BUILD}; with --repo, also ${SKILL}`)
    .option("--repo <path>", "leave it on a new branch of this repository, in .agents/skills")
    .option("--replace", replaces)
    .action(async (name: string, options: unknown) => (await load()).installCommand(name, options));
  skill
    .command("list")
    .summary("list your library")
    .option("--json", "print it as JSON")
    .action(async (options: unknown) => (await load()).listCommand(options));
  skill
    .command("export")
    .summary("write a skill of your library to a zip archive or a folder")
    .argument("<name>", SKILL)
    .argument("[path]", "a new file that ends in .zip, or a new folder (default: ./NAME)")
    .option("--context", "include the working files, which hold your answers")
    .action(async (name: string, path: string | undefined, options: unknown) =>
      (await load()).exportCommand(name, path, options),
    );
  skill
    .command("import")
    .summary("add a zip archive or a folder to your library")
    .argument("<path>", "of one skill")
    .option("--replace", replaces)
    .action(async (path: string, options: unknown) => (await load()).importCommand(path, options));
  skill
    .command("remove")
    .summary("remove a skill from your library")
    .argument("<name>", SKILL)
    .action(async (name: string) => (await load()).removeCommand(name));
}

export function addSkill(program: Command): void {
  const skill = program
    .command("skill")
    .summary("build a skill from what you know, and keep a library")
    .description("Build a SKILL.md by interview, test it, and install it for you or for a repository.")
    .addHelpText(
      "after",
      `
Example:
  proofloop skill new "How we check freight invoices" --name freight-invoices`,
    );
  addBuildCommands(skill);
  addLibraryCommands(skill);
}
