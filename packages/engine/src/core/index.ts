export { totalTokens } from "./budget.ts";
export { reduce } from "./reduce.ts";
export { currentStep, type RunState } from "./state.ts";
export { statusOf, taskOf, titleOf } from "./task-view.ts";
