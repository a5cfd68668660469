import { BaseUpdate, BaseUpdateRequest, DeliveryOffer, MovedBase } from "@proofloop/engine/protocol";
import { z } from "zod";
import { type Route, route } from "../route.ts";

export const deliveryRoutes: Route[] = [
  route(
    {
      is: "GET /agent/task/{id}/delivery",
      summary: "List the ways to deliver the change, with the default commit message",
      gives: { 200: DeliveryOffer },
    },
    ({ engine, user, id }) => engine.deliveries.offer(user, id),
  ),
  route(
    {
      is: "GET /agent/task/{id}/base",
      summary: "Find out whether the base branch has moved",
      gives: { 200: z.object({ moved: MovedBase.nullable() }) },
    },
    async ({ engine, user, id }) => ({ moved: await engine.deliveries.movedBase(user, id) }),
  ),
  route(
    {
      is: "POST /agent/task/{id}/base",
      summary: "Merge the change onto the end of its base branch, and prove it again",
      body: BaseUpdateRequest,
      gives: { 200: BaseUpdate },
    },
    ({ engine, user, id, body }) => engine.deliveries.updateBase(user, id, body),
  ),
];
