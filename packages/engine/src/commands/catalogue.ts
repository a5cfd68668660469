import type { Catalogue } from "../api/catalogue.ts";
import type { Installation } from "./installation.ts";

export function createCatalogue(_installation: Installation): Catalogue {
  return {};
}
