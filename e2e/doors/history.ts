import type { Door } from "./door.ts";

export const historyDoors: Door[] = [];
