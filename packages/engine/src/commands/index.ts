import { approval, cancellation, messageEvents, rejection } from "../core/answers.ts";
import type { RunState } from "../core/state.ts";
import type { Engine } from "../engine.ts";
import { type EventBody, Problem, type User } from "../protocol/index.ts";
import { buildPatch } from "../workspace/index.ts";
import { createAccess } from "./access.ts";
import { answer, resumptionEvents } from "./answer.ts";
import { cancelBatch, listBatches, readBatch, retryBatch } from "./batches.ts";
import { startBuild } from "./builds.ts";
import { connectGitHub, githubConnection, mergeTask } from "./github.ts";
import { type Installation, ownTask, requireOwner } from "./installation.ts";
import { connectProvider, overview, setNoSandboxConsent } from "./providers.ts";
import { fileSide, publicEvents } from "./read.ts";
import { removeTask } from "./remove.ts";
import { startTask, startTour } from "./start.ts";
import { startBatch } from "./start-batch.ts";

export function createEngine(installation: Installation): Engine {
  const { store, log, keychain } = installation;

  async function ownRun(user: User, id: string): Promise<RunState> {
    await ownTask(installation, user, id);
    return log.load(id);
  }

  /** A person's text may quote the task's key, which only a process that holds it can blank. */
  function withKeyAtHand(eventsFor: (state: RunState) => EventBody[]): (state: RunState) => Promise<EventBody[]> {
    return (state) => keychain.recall(state).then(() => eventsFor(state));
  }

  return {
    access: createAccess(installation),

    start: (user, request, idempotencyKey) => startTask(installation, user, { request, idempotencyKey }),
    startTour: (user) => startTour(installation, user),
    approve: (user, id, { waitingId }) => answer(installation, { user, id, waitingId, startsWork: true }, approval),
    cancel: (user, id, { waitingId }) => answer(installation, { user, id, waitingId }, cancellation),
    reject: (user, id, { waitingId, reason = "" }) =>
      answer(
        installation,
        { user, id, waitingId, startsWork: true },
        withKeyAtHand((state) => rejection(state, reason)),
      ),
    message: (user, id, { waitingId, text }) =>
      answer(
        installation,
        { user, id, waitingId, startsWork: true },
        withKeyAtHand((state) => messageEvents(state, text)),
      ),
    resume: (user, id, resumption) =>
      answer(installation, { user, id, waitingId: resumption.waitingId, startsWork: true }, (state) =>
        resumptionEvents(installation, state, resumption),
      ),
    merge: (user, id) => mergeTask(installation, user, id),
    remove: (user, id) => removeTask(installation, user, id),

    startBuild: (user, request) => startBuild(installation, user, request),
    startBatch: (user, request, idempotencyKey) => startBatch(installation, user, { request, idempotencyKey }),
    cancelBatch: (user, id) => cancelBatch(installation, user, id),
    retryBatch: (user, id, resumption) => retryBatch(installation, user, { id, resumption }),
    batch: (user, id) => readBatch(installation, user, id),
    batches: (user, query) => listBatches(installation, user, query),

    task: (user, id) => ownTask(installation, user, id),
    tasks: (user, query) => store.runs.list(user.id, query),
    patch: async (user, id) => buildPatch((await ownRun(user, id)).files, store.blobsOf(id)),
    async fileSides(user, id, path) {
      const change = (await ownRun(user, id)).files.get(path);
      if (!change) throw new Problem("not_found", `The task has no change to ${path}.`);
      const blobs = store.blobsOf(id);
      const { before, after, binary } = change;
      return { before: await fileSide(blobs, before, binary), after: await fileSide(blobs, after, binary) };
    },
    async *log(user, id, { after, signal }) {
      await ownTask(installation, user, id);
      yield* log.follow(id, after, signal);
    },
    async *events(user, id, following) {
      await ownTask(installation, user, id);
      yield* publicEvents(log, id, following);
    },

    overview: (user) => overview(installation, user),
    connectProvider: (user, form) => connectProvider(installation, user, form),
    disconnectProvider: (user, provider) => keychain.remove(user.id, provider),
    github: (user) => githubConnection(installation, user),
    connectGitHub: (user, form) => connectGitHub(installation, user, form),
    disconnectGitHub: (user) => keychain.remove(user.id, "github"),
    async consentToNoSandbox(user, consent) {
      requireOwner(user, "let commands run without a sandbox");
      await setNoSandboxConsent(store, consent);
    },
  };
}
