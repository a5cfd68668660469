export { findDestructive } from "./destructive.ts";
export { runsOnly } from "./runs-only.ts";
