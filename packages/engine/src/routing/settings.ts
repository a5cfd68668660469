import { z } from "zod";

/** The `models` key of a repository's settings. */
export const ModelSettings = z.unknown();
