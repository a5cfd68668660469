import type { History } from "../api/history.ts";
import type { Installation } from "./installation.ts";

export function createHistory(_installation: Installation): History {
  return {};
}
