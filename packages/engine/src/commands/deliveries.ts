import type { Deliveries } from "../api/deliveries.ts";
import type { Installation } from "./installation.ts";

export function createDeliveries(_installation: Installation): Deliveries {
  return {};
}
