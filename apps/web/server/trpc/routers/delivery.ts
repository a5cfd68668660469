import { router } from "../procedure.ts";

export const deliveryRouter = router({});
