import type { Door } from "./door.ts";

export const catalogueDoors: Door[] = [];
