import type { Builder } from "../api/skills.ts";
import { userContextEvents } from "../builder/brief.ts";
import { readText } from "../builder/files.ts";
import { readClarifications, withQuestion } from "../builder/formats/clarifications.ts";
import { logReader } from "../builder/log-lines.ts";
import { buildView } from "../builder/view.ts";
import { reduce } from "../core/reduce.ts";
import { skillSteps } from "../core/skill-build.ts";
import { formOf, type RunState } from "../core/state.ts";
import { redact } from "../keys/redaction.ts";
import { packageFaults, packageOf, type SkillPackage } from "../library/package.ts";
import type { Blobs } from "../ports/workspace.ts";
import {
  type AnswerForm,
  type EventBody,
  Problem,
  SKILL_FILE,
  type Task,
  type User,
  WORKING_FILES,
} from "../protocol/index.ts";
import { answer } from "./answer.ts";
import { editEvents } from "./edit-file.ts";
import { type Installation, ownRun, requireTrust } from "./installation.ts";
import { exported, installSkill } from "./library.ts";

function asBuild(state: RunState): RunState {
  if (state.skill) return state;
  throw new Problem("conflict", "The task builds no skill. Start one with the workflow skill.");
}

/** What is handed in must say one thing. */
export async function requireReadable({ store }: Installation, state: RunState): Promise<void> {
  const { faults = [] } = formOf(state) ? await buildView(state, store.blobsOf(state.id)) : {};
  if (faults.length > 0) throw new Problem("invalid_input", faults.join("\n"));
}

function answered(markdown: string, { question: id, title, ticked, text }: AnswerForm): string {
  const [question, twin] = readClarifications(markdown).questions.filter((each) => each.id === id);
  if (!question || twin || (title ?? question.title) !== question.title)
    throw new Problem(
      "conflict",
      `The questions have changed, and ${id} is not that one any more. Look at them again.`,
    );
  const { choices, takesSeveral } = question;
  if (ticked.some((place) => place >= choices.length) || (new Set(ticked).size > 1 && !takesSeveral))
    throw new Problem(
      "invalid_input",
      `${id} takes ${takesSeveral ? "any" : "one"} of its ${choices.length} choices, which count from 0.`,
    );
  const next = withQuestion(markdown, {
    ...question,
    choices: choices.map((choice, place) => ({ ...choice, isTicked: ticked.includes(place) })),
    text: text.replace(/\r\n?/g, "\n").replaceAll("\0", "").trim(),
  });
  // A fence that was left open has made the later questions part of this answer, and they would go with it.
  const open = readClarifications(markdown).faults.find((fault) => fault.startsWith(`${id} has a code fence`));
  if (open) throw new Problem("conflict", `${WORKING_FILES.clarifications}: ${open}`);
  return next;
}

async function packed({ files, skill }: RunState, blobs: Blobs): Promise<SkillPackage> {
  if (!files.has(SKILL_FILE))
    throw new Problem("conflict", `There is no ${SKILL_FILE} yet. Go through the steps first.`);
  const held = [];
  for (const { path, after } of files.values())
    if (after && after.mode !== "120000")
      held.push({ path, bytes: await blobs.get(after.blob), isExecutable: after.mode === "100755" });
  return { ...packageOf(held), name: skill?.about.name ?? "" };
}

export function createBuilder(installation: Installation): Builder {
  const { store, keychain } = installation;
  const ownBuild = async (user: User, id: string): Promise<RunState> => asBuild(await ownRun(installation, user, id));
  const view: Builder["view"] = async (user, id) => buildView(await ownBuild(user, id), store.blobsOf(id));
  const change = (user: User, id: string, eventsFor: (state: RunState) => Promise<EventBody[]>): Promise<Task> =>
    answer(installation, { user, id, startsWork: true, mayQuoteKey: true }, (state) => eventsFor(asBuild(state)));

  return {
    view,

    async describe(user, id, { text, ...about }) {
      await change(user, id, async (state) => {
        const event = redact({ type: "skill_described", about, text } as const, await keychain.keysOf(state));
        return [
          event,
          ...(await userContextEvents(
            reduce(state, { ...event, seq: state.seq, at: state.updatedAt }),
            store.blobsOf(id),
          )),
        ];
      });
      return view(user, id);
    },

    async answer(user, id, form) {
      const path = WORKING_FILES.clarifications;
      await change(user, id, async (state) => {
        if (formOf(state) !== "answers")
          throw new Problem("conflict", "The task does not wait for answers now. Go back to a step that does.");
        const text = answered((await readText(state, path, store.blobsOf(id))) ?? "", form);
        return (
          await editEvents(installation, state, {
            path,
            expected: state.files.get(path)?.after?.blob ?? null,
            to: { text },
          })
        ).events;
      });
      return view(user, id);
    },

    goBack: (user, id, step) =>
      change(user, id, async (state) => {
        const reached = skillSteps(state).flatMap(({ name, status }) =>
          status === "done" || status === "current" ? name : [],
        );
        if (reached.includes(step)) return [{ type: "went_back", step }];
        throw new Problem(
          "invalid_input",
          `That is no step to go back to. The task has reached: ${reached.join(", ") || "none yet"}.`,
        );
      }),

    async logs(user, id, { after }) {
      await ownBuild(user, id);
      return (await logReader(store.runs, id)()).filter(({ seq }) => seq > after);
    },

    async install(user, id, wish) {
      const state = await ownBuild(user, id);
      requireTrust(user, "builder", "install a skill");
      const skill = await packed(state, store.blobsOf(id));
      const faults = await packageFaults(skill);
      if (faults.length > 0)
        throw new Problem(
          "conflict",
          `The skill breaks the format's rules, so it was not installed. ${faults.join(" ")}`,
        );
      return installSkill(installation, user, skill, wish);
    },

    zip: async (user, id, query) => exported(await packed(await ownBuild(user, id), store.blobsOf(id)), query),
  };
}
