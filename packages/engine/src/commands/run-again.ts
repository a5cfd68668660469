import type { RunState } from "../core/state.ts";
import { isScripted, type ModelWish, modelName, type Task, type TaskOptions, type User } from "../protocol/index.ts";
import { type Installation, ownRun, requireTrust } from "./installation.ts";
import { drafter, startDraft } from "./new-runs.ts";
import { nextModel } from "./next-model.ts";
import { startTour } from "./start.ts";
import { forkTask } from "./timeline.ts";

/** A snapshot's progress speaks of its files, and a new start has neither. */
function firstOptions({ options, carried }: RunState): TaskOptions {
  return carried ? { ...options, branch: carried.branch ?? undefined, loop: { team: options.loop?.team } } : options;
}

export async function runAgain(
  installation: Installation,
  user: User,
  { id, wish }: { id: string; wish: Partial<ModelWish> },
): Promise<Task> {
  const { store } = installation;
  const state = await ownRun(installation, user, id);
  requireTrust(user, "builder", "start work");
  if (state.fork?.isUnderWay) {
    // Its instruction speaks of the files that it began with.
    return forkTask(installation, user, { id, fork: { ...wish, seq: state.fork.seq } });
  }
  // A task that came with its own key hands it on. If that is lost, the new one waits for it, and takes no other.
  const model = await nextModel(installation, state, wish);
  if (isScripted(model.ref)) return startTour(installation, user);

  // The repository and the workflow are checked anew, since either may have gone, or gone out of the user's reach.
  // Not so the routing, whose models may need the key that is handed on. One that can't be used is passed over.
  const request = { ...firstOptions(state), model: modelName(model.ref), routing: undefined };
  const draft = await (await drafter(installation, user))(request);
  const { images } = state;
  const blobs = await Promise.all(images.map(({ blob }) => store.blobsOf(id).get(blob)));
  const options = { ...firstOptions(state), model: wish.model ?? state.options.model };
  return startDraft(installation, user, {
    draft: async () => ({ ...draft, options, model, images, blobs: [...(draft.blobs ?? []), ...blobs] }),
  });
}
