import { router } from "../procedure.ts";

export const catalogueRouter = router({});
