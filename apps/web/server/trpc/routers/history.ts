import { router } from "../procedure.ts";

export const historyRouter = router({});
