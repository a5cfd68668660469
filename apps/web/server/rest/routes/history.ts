import type { Route } from "../route.ts";

export const historyRoutes: Route[] = [];
