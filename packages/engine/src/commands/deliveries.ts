import { defaultMessage, proofLines } from "../actions/commit-message.ts";
import { branchOf, NO_REPOSITORY, pullRequestTarget } from "../actions/delivery-ways.ts";
import type { Deliveries } from "../api/deliveries.ts";
import { currentProof } from "../core/proof-state.ts";
import type { RunState } from "../core/state.ts";
import type { DeliveryOffer } from "../protocol/index.ts";
import { collidesWith, filesWithMarkers, trailerOf } from "../workspace/index.ts";
import { type Installation, ownRun } from "./installation.ts";
import { movementOf, updateBase } from "./update-base.ts";
import { withGit } from "./with-git.ts";

async function offerFor({ github, store }: Installation, state: RunState): Promise<DeliveryOffer> {
  const target = await pullRequestTarget(state, github);
  const every: DeliveryOffer["ways"] = [
    { as: "pull_request", obstacle: "obstacle" in target ? target.obstacle : null },
    { as: "branch", obstacle: state.prepared?.base.origin ? null : NO_REPOSITORY },
    { as: "patch", obstacle: null },
  ];
  // Its project merges the branch, and could do nothing with a patch.
  const ways = state.errand ? every.filter(({ as }) => as === "branch") : every;
  const open = ways.filter(({ obstacle }) => obstacle === null).map(({ as }) => as);
  const proof = currentProof(state);
  // Reading every file at each look is too dear for tasks that were never updated. The delivery itself always does.
  const wasUpdated = state.edits.some(({ way }) => way === "base_update");
  return {
    ways,
    as: open.find((as) => as === state.delivery.as) ?? open[0] ?? "patch",
    branch: branchOf(state),
    message: defaultMessage(state),
    footer: proof && `${proofLines(proof)}\n\n${trailerOf(state.id)}`,
    unresolved: wasUpdated ? await filesWithMarkers(state.files, store.blobsOf(state.id)) : [],
  };
}

export function createDeliveries(installation: Installation): Deliveries {
  return {
    offer: async (user, id) => offerFor(installation, await ownRun(installation, user, id)),
    async movedBase(user, id) {
      const state = await ownRun(installation, user, id);
      const movement = await withGit("unavailable", (signal) => movementOf(installation, state, signal));
      if (!movement) return null;
      const { paths, ...moved } = movement;
      return { ...moved, touched: [...state.files.keys()].filter(collidesWith(paths)).sort() };
    },
    updateBase: (user, id, request) => updateBase(installation, user, { id, request }),
  };
}
