import {
  approval,
  cancellation,
  hunksRequest,
  messageEvents,
  queueEvents,
  rejection,
  reopening,
  unqueueEvents,
} from "../core/answers.ts";
import type { Engine } from "../engine.ts";
import { libraryOf } from "../library/source.ts";
import { listSkills } from "../skills/index.ts";
import { requireSoundPlan } from "../swarm/plan-review.ts";
import { buildPatch } from "../workspace/index.ts";
import { createAccess } from "./access.ts";
import { answer } from "./answer.ts";
import { cancelBatch, listBatches, readBatch, retryBatch } from "./batches.ts";
import { createBuilder, requireReadable } from "./builder.ts";
import { createCatalogue } from "./catalogue.ts";
import { createDeliveries } from "./deliveries.ts";
import { createFiles } from "./files.ts";
import { connectGitHub, githubConnection, mergeTask } from "./github.ts";
import { createHistory } from "./history.ts";
import { readImages } from "./images.ts";
import { type Installation, ownRun, ownTask, requireOwner, withProject } from "./installation.ts";
import { createLibrary } from "./library.ts";
import { createLoops } from "./loops.ts";
import { createMemory } from "./memory.ts";
import { modelEvents, resumptionEvents } from "./next-model.ts";
import { createProjects } from "./projects.ts";
import { connectProvider, overview, setNoSandboxConsent } from "./providers.ts";
import { publicEvents } from "./public-events.ts";
import { removeTask } from "./remove.ts";
import { startTask, startTour } from "./start.ts";
import { startBatch } from "./start-batch.ts";
import { startBuild } from "./start-build.ts";
import { createSwarms } from "./swarms.ts";
import { createTelegram } from "./telegram.ts";
import { createTerminals } from "./terminals.ts";
import { forkTask, rewindTask } from "./timeline.ts";
import { createVisits } from "./visits.ts";

export function createEngine(installation: Installation): Engine {
  const { store, log, keychain } = installation;

  return {
    access: createAccess(installation),
    catalogue: createCatalogue(installation),
    deliveries: createDeliveries(installation),
    files: createFiles(installation),
    history: createHistory(installation),
    memory: createMemory(installation),
    builder: createBuilder(installation),
    library: createLibrary(installation),
    loops: createLoops(installation),
    projects: createProjects(installation),
    swarms: createSwarms(installation),
    telegram: createTelegram(installation),
    terminals: createTerminals(installation),
    visits: createVisits(installation),

    start: (user, request, idempotencyKey) => startTask(installation, user, { request, idempotencyKey }),
    startTour: (user) => startTour(installation, user),
    approve: (user, id, { waitingId, ...choices }) =>
      answer(installation, { user, id, waitingId, startsWork: true, mayQuoteKey: true }, async (state) => {
        const events = approval(state, choices);
        if (choices.plan) await requireSoundPlan(state, choices.plan, "The plan");
        await requireReadable(installation, state);
        return events;
      }),
    cancel: (user, id, { waitingId }) => answer(installation, { user, id, waitingId }, cancellation),
    reject: (user, id, { waitingId, reason = "" }) =>
      answer(installation, { user, id, waitingId, startsWork: true, mayQuoteKey: true }, (state) =>
        rejection(state, reason),
      ),
    message: (user, id, { waitingId, text, files, images: uploads, later }) =>
      answer(installation, { user, id, waitingId, startsWork: true, mayQuoteKey: true }, async (state) => {
        const { images, blobs } = readImages(uploads);
        for (const bytes of blobs) await store.blobsOf(id).put(bytes);
        return (later ? queueEvents : messageEvents)(state, { text, files, images });
      }),
    resume: (user, id, resumption) =>
      answer(installation, { user, id, waitingId: resumption.waitingId, startsWork: true }, (state) =>
        resumptionEvents(installation, state, resumption),
      ),
    unqueue: (user, id, choice) =>
      answer(installation, { user, id, startsWork: true }, (state) => unqueueEvents(state, choice)),
    setModel: (user, id, wish) =>
      answer(installation, { user, id, startsWork: true }, (state) => modelEvents(installation, state, wish)),
    reopen: (user, id) => answer(installation, { user, id, startsWork: true }, reopening),
    rewind: (user, id, { seq }) => rewindTask(installation, user, { id, seq }),
    fork: (user, id, fork) => forkTask(installation, user, { id, fork }),
    tryHunks: (user, id, seconds) =>
      answer(installation, { user, id, startsWork: true }, (state) => hunksRequest(state, seconds)),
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
    patch: async (user, id) => buildPatch((await ownRun(installation, user, id)).files, store.blobsOf(id)),
    async *log(user, id, { after, signal }) {
      await ownTask(installation, user, id);
      yield* log.follow(id, after, signal);
    },
    async *events(user, id, following) {
      await ownTask(installation, user, id);
      yield* publicEvents(log, id, following);
    },

    async skills(user, taskId) {
      const library = await libraryOf(store.library, user.id);
      if (taskId === null) return listSkills(installation.home, null, library);
      const state = await ownRun(installation, user, taskId);
      return withProject(installation, state, (project) => listSkills(installation.home, project, library));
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
