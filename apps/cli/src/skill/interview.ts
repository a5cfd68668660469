import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import {
  type AnswerForm,
  isAnswered,
  isProblem,
  type Question,
  SkillBuild,
  Task,
  WORKING_FILES,
} from "@proofloop/engine/protocol";
import type { ApiClient } from "../api-client.ts";
import { readLine } from "../follow/ask.ts";
import { readTask } from "../runs/read.ts";
import { indented, oneLine } from "../runs/text.ts";
import { printable } from "../terminal.ts";
import type { SkillFolder } from "./folder.ts";
import { describeDecisions, describeDoubts, doubtsOn } from "./report.ts";

const PROMPTS = {
  answers: "Type a to answer here, e to edit the file, or y to hand it in",
  decisions: "Go ahead? Type y, e to edit the file, or what to change",
};

export interface Sitting {
  client: ApiClient;
  task: Task;
  folder: SkillFolder;
  editor: string | undefined;
  signal: AbortSignal;
}

function describeQuestion(question: Question, build: SkillBuild): string[] {
  const { id, title, why, choices, text } = question;
  const lines = choices.map(
    (choice, place) =>
      `${place + 1}. ${choice.text}${choice.isRecommended ? " (recommended)" : ""}${choice.isTicked ? " [your choice]" : ""}`,
  );
  return [
    "",
    oneLine(`${id}: ${title}`, 2000),
    ...indented(
      [why, ...doubtsOn(question, build), ...lines, text && `Your words: ${text}`].filter(Boolean).join("\n"),
      Number.POSITIVE_INFINITY,
    ),
  ];
}

/** Numbers choose, and words after a colon go with them. Any other line is an answer in words, even one such as "30 days". */
function answerOf(question: Question, typed: string): Pick<AnswerForm, "ticked" | "text"> {
  if (typed === "")
    return { ticked: question.choices.flatMap(({ isRecommended }, place) => (isRecommended ? place : [])), text: "" };
  const [, numbers, text = ""] = /^(\d+(?:[\s,]+\d+)*)\s*(?::\s+(.*))?$/s.exec(typed) ?? [];
  return numbers
    ? { ticked: numbers.split(/[\s,]+/).map((number) => Number(number) - 1), text }
    : { ticked: [], text: typed };
}

/** False at Ctrl-D. Each answer is saved as it is given. */
async function askQuestions({ client, task, signal }: Sitting, build: SkillBuild): Promise<boolean> {
  const open = build.questions.filter((question) => !isAnswered(question) || doubtsOn(question, build).length > 0);
  for (const question of open.length > 0 ? open : build.questions) {
    console.error(describeQuestion(question, build).join("\n"));
    const { id, title, choices, takesSeveral } = question;
    const usual = isAnswered(question) ? "keeps yours" : "takes the recommended";
    for (let isSaved = false; !isSaved; ) {
      const typed = (
        await readLine(
          `${takesSeveral ? "Numbers" : "A number"}, "2: a remark" or your own words (Enter ${usual}): `,
          signal,
        )
      )?.trim();
      if (typed === undefined) return false;
      if (typed === "" && isAnswered(question)) break;
      const answer = answerOf(question, typed);
      isSaved = answer.ticked.every((place) => choices[place]) && (takesSeveral || answer.ticked.length < 2);
      if (isSaved)
        await client.json(SkillBuild, `/agent/task/${task.id}/skill/answer`, {
          body: { question: id, title, ...answer },
        });
      else
        console.error(
          `Choose ${takesSeveral ? "from" : "one of"} 1 to ${choices.length}. For a number as your own answer, add a word, as in "30 days".`,
        );
    }
  }
  return true;
}

async function openEditor({ editor }: Sitting, path: string): Promise<void> {
  if (!editor) return console.error(`EDITOR is not set. Edit ${path} in any editor, save it, and then type y.`);
  // The variable may hold arguments, and the path stays out of the command line.
  await once(spawn("sh", ["-c", `${editor} "$1"`, "sh", path], { stdio: "inherit" }), "close");
}

/** Null while the form still waits for the person, who is there. */
async function takeTurn(sitting: Sitting, form: keyof typeof PROMPTS): Promise<boolean | null> {
  const { client, task, folder, signal } = sitting;
  const path = join(folder.root, form === "answers" ? WORKING_FILES.clarifications : WORKING_FILES.decisions);
  const before = await folder.sync({ mayPush: false });
  const mayOverrule = form === "answers" && before.evaluation?.ready === false;
  const standing = `${before.questions.filter(isAnswered).length} of ${before.questions.length} questions are answered in ${path}`;
  console.error(
    (form === "answers" ? [...describeDoubts(before), "", standing] : [...describeDecisions(before), ""]).join("\n"),
  );
  const typed = (await readLine(`${PROMPTS[form]}${mayOverrule ? ", or g to go on anyway" : ""}: `, signal))?.trim();
  if (typed === undefined) return false;
  const key = typed.toLowerCase();
  if (key === "e") await openEditor(sitting, path);
  const build = await folder.sync({ mayPush: true });
  const send = (verb: string, body: object): Promise<true> =>
    client
      .json(Task, `/agent/task/${task.id}/${verb}`, { body: { ...body, waitingId: task.waiting?.id } })
      .then(() => true);
  if (/^y(es)?$/.test(key) || (key === "g" && mayOverrule))
    return send("approve", { anyway: key === "g" || undefined });
  if (form === "decisions") return typed.length > 2 ? send("message", { text: typed }) : null;
  return key === "a" && !(await askQuestions(sitting, build)) ? false : null;
}

/** False if the person has left, and true once the build has moved on. */
export async function interview(sitting: Sitting, form: keyof typeof PROMPTS): Promise<boolean> {
  const { client, task } = sitting;
  for (;;) {
    const outcome = await takeTurn(sitting, form).catch((error: unknown) => {
      if (!isProblem(error) || error.code === "unavailable") throw error;
      console.error(printable(error.message));
      return null;
    });
    if (outcome !== null) return outcome;
    // It may have been answered in the IDE meanwhile.
    if ((await readTask(client, task.id)).waiting?.id !== task.waiting?.id) return true;
  }
}
