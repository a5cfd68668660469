import type { History } from "../api/history.ts";
import type { Installation } from "./installation.ts";
import { createPreferences } from "./preferences.ts";
import { runAgain } from "./run-again.ts";

export function createHistory(installation: Installation): History {
  const { listings } = installation.store.runs;
  return {
    preferences: createPreferences(installation),
    page: (user, query) => listings.page(user.id, query),
    periods: (user, { filter, edges }) => listings.periods(user.id, filter, edges),
    attention: (user) => listings.attention(user.id),
    runAgain: (user, id, wish) => runAgain(installation, user, { id, wish }),
  };
}
