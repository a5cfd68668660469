import { type Ask, isScripted, modelName, type Status, type Task, type Wait } from "../protocol/index.ts";
import { totalTokens } from "./budget.ts";
import { loopSummary } from "./loop/state.ts";
import { currentStep, type RunState } from "./state.ts";
import { swarmSummary } from "./swarm/view.ts";
import { titleOf } from "./title.ts";

const WAITING_STATUS: Record<Wait["kind"], Status> = {
  plan: "awaiting_approval",
  command: "awaiting_approval",
  review: "awaiting_review",
  question: "awaiting_input",
  key: "awaiting_input",
};

const ASKED: Record<Ask, Wait["kind"]> = {
  plan: "plan",
  review: "review",
  help: "question",
  answers: "question",
  decisions: "plan",
};

export function statusOf(state: RunState): Status {
  if (state.ended) return state.ended;
  if (state.wait) return WAITING_STATUS[state.wait.kind];
  const step = currentStep(state);
  if (!step) return "queued";
  return "ask" in step ? WAITING_STATUS[ASKED[step.ask]] : step.status;
}

export function taskOf(state: RunState): Task {
  return {
    id: state.id,
    name: state.name,
    title: titleOf(state.options.task),
    status: statusOf(state),
    tokensUsed: totalTokens(state.usage),
    cost: state.cost,
    repo: state.options.repo ?? null,
    model: modelName(state.model.ref),
    scripted: isScripted(state.model.ref),
    createdAt: state.createdAt,
    batchId: state.belonging.batchId,
    ref: state.belonging.ref,
    projectId: state.errand?.duty.projectId,
    skill: state.skill?.about.name,
    sandbox: state.prepared?.sandbox ?? null,
    notices: state.prepared?.notices ?? [],
    waiting: state.wait ?? undefined,
    plan: state.plan ?? undefined,
    swarm: state.swarm ? swarmSummary(state.swarm) : undefined,
    loop: state.loop ? loopSummary(state.loop, state) : undefined,
    proof: state.proof ?? undefined,
    result: state.result ?? undefined,
    error: state.error ?? undefined,
  };
}
