import type { Route } from "../route.ts";

export const deliveryRoutes: Route[] = [];
