export { checkSwarmOptions, loadSaved, type Saved } from "./for-task.ts";
export { planYaml } from "./plan.ts";
export { teamYaml } from "./team.ts";
