import { join } from "node:path";
import { formOf } from "@proofloop/engine/core";
import { type SkillBuild, type Task, WORKING_FILES } from "@proofloop/engine/protocol";
import type { Session } from "../engine/session.ts";
import { hasPerson } from "../follow/ask.ts";
import { exitCodeOf, followToRest } from "../follow/events.ts";
import { pageOf, tellOfOtherTasks } from "../follow/outcome.ts";
import type { TaskProgress } from "../follow/progress.ts";
import { describeTask } from "../runs/task-report.ts";
import { oneLine, table } from "../runs/text.ts";
import { print, printableJson } from "../terminal.ts";
import type { SkillFolder } from "./folder.ts";
import { interview } from "./interview.ts";
import { describeDecisions, describeDoubts, describeEvidence, describeSteps } from "./report.ts";

const LOG_MS = 1000;

interface Following {
  folder: SkillFolder;
  progress: TaskProgress;
  /** The command that goes on with the build. */
  goOn: string;
  after: number;
  json?: boolean;
  editor: string | undefined;
}

function nextSteps(task: Task, { folder, goOn }: Following): string[][] {
  const back = [`${goOn} --back STEP`, "does a step again"];
  const form = formOf({ wait: task.waiting });
  if (form) {
    const file = join(folder.root, form === "answers" ? WORKING_FILES.clarifications : WORKING_FILES.decisions);
    return [
      [`$EDITOR ${file}`, `holds the ${form}`],
      [`${goOn} --submit`, form === "answers" ? "hands them in" : "confirms them"],
      back,
    ];
  }
  if (task.status !== "complete") return [[goOn, "goes on, and takes --model, --budget and --max-cost"], back];
  const install = `proofloop skill install ${task.name}`;
  return [
    [install, "installs it for you"],
    [`${install} --repo PATH`, "installs it for a repository"],
    [`proofloop message ${task.name} "..."`, "has it revised"],
    back,
  ];
}

function describeBuild(task: Task, build: SkillBuild): string[] {
  const form = formOf({ wait: task.waiting });
  const news =
    form === "answers"
      ? describeDoubts(build)
      : form
        ? describeDecisions(build)
        : task.status === "complete"
          ? describeEvidence(build)
          : [];
  const faults = form ? build.faults.map((fault) => oneLine(fault, 2000)) : [];
  return [...describeTask(task), ...describeSteps(build), ...news, ...faults];
}

/** Follows a build until it ends, or waits for a person who isn't there. Gives the exit code. */
export async function followBuild({ engine, signal }: Session, start: Task, following: Following): Promise<number> {
  const { client } = engine;
  const { folder, progress, json, editor } = following;
  const page = pageOf(engine, start);
  progress.note(`Task ${start.name}, in ${folder.root}${page ? `: ${page}` : ""}`);
  await tellOfOtherTasks(engine, progress.note, ({ id }) => id === start.id);
  for (let { after } = following; ; ) {
    progress.doing("Working");
    // The call at rest reports whatever keeps failing here.
    const logging = setInterval(() => folder.catchUpLogs().catch(() => {}), LOG_MS);
    const { task, last } = await followToRest(client, start.id, { after, signal, onEvent: progress.show }).finally(() =>
      clearInterval(logging),
    );
    progress.rest();
    after = last;
    await folder.catchUpLogs();
    const form = formOf({ wait: task.waiting });
    if (form && !json && hasPerson() && (await interview({ client, task, folder, editor, signal }, form))) continue;
    const build = await folder.sync({ mayPush: true });
    await print(json ? printableJson({ ...task, build }) : ["", ...describeBuild(task, build)].join("\n"));
    console.error(
      ["", ...table(nextSteps(task, following).map(([command, does]) => [`  ${command}`, `# ${does}`]))].join("\n"),
    );
    return task.status === "complete" && build.evidence?.passed === false ? 1 : exitCodeOf(task);
  }
}
