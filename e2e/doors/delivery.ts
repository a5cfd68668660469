import type { Door } from "./door.ts";

export const deliveryDoors: Door[] = [];
