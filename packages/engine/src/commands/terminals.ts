import type { Terminals } from "../api/terminals.ts";
import type { Installation } from "./installation.ts";

export function createTerminals(_installation: Installation): Terminals {
  return {};
}
