import { approval, cancellation, messageEvents, rejection } from "../core/answers.ts";
import type { RunState } from "../core/state.ts";
import type { Engine, User } from "../engine.ts";
import { Problem } from "../protocol/index.ts";
import { buildPatch } from "../workspace/index.ts";
import { answer, resumptionEvents } from "./answer.ts";
import { type Installation, ownTask } from "./installation.ts";
import { connectProvider, overview, setNoSandboxConsent } from "./providers.ts";
import { fileSide, publicEvents } from "./read.ts";
import { startTask, startTour } from "./start.ts";

export function createEngine(installation: Installation): Engine {
  const { store, log, keychain } = installation;

  async function ownRun(user: User, id: string): Promise<RunState> {
    await ownTask(installation, user, id);
    return log.load(id);
  }

  return {
    start: (user, request, idempotencyKey) => startTask(installation, user, { request, idempotencyKey }),
    startTour: (user) => startTour(installation, user),
    approve: (user, id, { waitingId }) => answer(installation, { user, id, waitingId }, approval),
    cancel: (user, id, { waitingId }) => answer(installation, { user, id, waitingId }, cancellation),
    reject: (user, id, { waitingId, reason = "" }) =>
      answer(installation, { user, id, waitingId }, (state) => rejection(state, reason)),
    message: (user, id, { waitingId, text }) =>
      answer(installation, { user, id, waitingId }, (state) => messageEvents(state, text)),
    resume: (user, id, resumption) =>
      answer(installation, { user, id, waitingId: resumption.waitingId }, (state) =>
        resumptionEvents(installation, state, resumption),
      ),

    task: (user, id) => ownTask(installation, user, id),
    tasks: (user, query) => store.runs.list(user.id, query),
    patch: async (user, id) => buildPatch((await ownRun(user, id)).files, store.blobs),
    async fileSides(user, id, path) {
      const change = (await ownRun(user, id)).files.get(path);
      if (!change) throw new Problem("not_found", `The task has no change to ${path}.`);
      const { blobs } = store;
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
    consentToNoSandbox: (_user, consent) => setNoSandboxConsent(store, consent),
  };
}
