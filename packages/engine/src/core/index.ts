export { totalTokens } from "./budget.ts";
export { currentProof, hunkSeconds, isProvingAgain, isStale } from "./proof-state.ts";
export { reduce } from "./reduce.ts";
export { reviewStep } from "./routing.ts";
export { currentStep, type RunState } from "./state.ts";
export { statusOf, taskOf, titleOf } from "./task-view.ts";
export { inputTokens, windowOf } from "./window.ts";
