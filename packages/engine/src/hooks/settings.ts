import { z } from "zod";

/** The `hooks` key of a repository's settings. */
export const HookSettings = z.unknown();
