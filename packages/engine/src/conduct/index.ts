export { conditionFault } from "./conditions.ts";
export { violationsOf, withoutSizeLimits } from "./violations.ts";
