import { knowledgeOf } from "../core/loop/board.ts";
import { reduce } from "../core/reduce.ts";
import { corrected } from "../core/reduce-person.ts";
import type { RunState } from "../core/state.ts";
import { reviewStep } from "../core/steps.ts";
import {
  type EventBody,
  type Fork,
  MAX_TEXT_CHARACTERS,
  type Prepared,
  Problem,
  startOf,
  type Task,
  type User,
} from "../protocol/index.ts";
import { moveEvents } from "../runtime/checkpoint-events.ts";
import { pagesAfter } from "../support/log-pages.ts";
import { answer } from "./answer.ts";
import { type Installation, ownRun, requireTrust } from "./installation.ts";
import { requirePrice } from "./model-choice.ts";
import { startDraft } from "./new-runs.ts";
import { nextModel, requireOwnKeyFits } from "./next-model.ts";

/** A fork's files are copied in one transaction. */
const MOST_FORKED_BYTES = 100 * 1024 * 1024;

async function runAt({ store }: Installation, now: RunState, seq: number): Promise<RunState & { prepared: Prepared }> {
  let state: RunState | null = null;
  for await (const events of pagesAfter(0, (after) => store.runs.read(now.id, after))) {
    state = events.filter((event) => event.seq <= seq).reduce<RunState | null>(reduce, state);
    if (state?.seq === seq) break;
  }
  if (state?.seq === seq && state.prepared) return { ...state, prepared: state.prepared };
  throw new Problem("invalid_input", `The task had no files at ${seq}. Give the seq of one of its checkpoints.`);
}

export function rewindTask(
  installation: Installation,
  user: User,
  { id, seq }: { id: string; seq: number },
): Promise<Task> {
  return answer(installation, { user, id, startsWork: true, mayQuoteKey: true }, async (state) => {
    const then = await runAt(installation, state, seq);
    if (then.prepared.base.commit !== state.prepared?.base.commit) {
      throw new Problem("conflict", "The task has moved to a newer base since then. Fork from that moment instead.");
    }
    // An earlier rewind may have cut the messages short, after which later ones took their places.
    const shared = then.messages.findIndex(({ text }, place) => text !== state.messages[place]?.text);
    return [
      {
        type: "run_rewound",
        toSeq: seq,
        messages: shared < 0 ? then.messages.length : shared,
        step: reviewStep(state),
        board: then.loop ? knowledgeOf(then.loop.board) : undefined,
      },
      ...(await moveEvents(state.files, then.files, installation.store.blobsOf(id))),
    ];
  });
}

async function blobsToCopy({ store }: Installation, { id, files, images }: RunState): Promise<Buffer[]> {
  if ([...files.values()].reduce((sum, { size }) => sum + size, 0) > MOST_FORKED_BYTES) {
    throw new Problem("too_large", `A change of over ${MOST_FORKED_BYTES} bytes can't be forked. Rewind it instead.`);
  }
  const versions = [...files.values()].flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const blobs: Buffer[] = [];
  for (const blob of new Set([...versions, ...images].map((held) => held.blob)))
    blobs.push(await store.blobsOf(id).get(blob));
  return blobs;
}

export async function forkTask(
  installation: Installation,
  user: User,
  { id, fork }: { id: string; fork: Fork },
): Promise<Task> {
  const now = await ownRun(installation, user, id);
  requireTrust(user, "builder", "start work");
  const then = await runAt(installation, now, fork.seq);
  const { workflow, images, files } = then;
  // Setup and checks that the person has corrected since then stay corrected.
  const prepared = corrected(then.prepared, now.options);
  await installation.keychain.recall(now);
  const model = await nextModel(installation, now, fork);
  requireOwnKeyFits(now, model);
  requirePrice(model, now.options.max_cost);

  // The new run starts its conversations afresh, so what the person had said by then goes into its task.
  const earlier = [then.options.task, ...then.messages.map(({ text }) => text)].join("\n\n");
  const isUnderWay = files.size > 0;
  const task =
    fork.task && isUnderWay ? installation.note("fork_task", { task: fork.task, earlier }) : (fork.task ?? earlier);
  const inherited: EventBody[] = [
    { type: "project_prepared", prepared: fork.task ? { ...prepared, plan: undefined } : prepared },
    ...(await moveEvents(new Map(), files, installation.store.blobsOf(id))),
    {
      type: "run_forked",
      from: { id, name: now.name, seq: fork.seq },
      plan: (isUnderWay || prepared.plan) && !fork.task ? then.plan : null,
      isUnderWay,
    },
  ];
  const options = { ...now.options, task: startOf(task, MAX_TEXT_CHARACTERS), model: fork.model ?? now.options.model };
  const draft = { options, workflow, model, images, inherited, blobs: await blobsToCopy(installation, then) };
  return startDraft(installation, user, { draft: async () => draft });
}
