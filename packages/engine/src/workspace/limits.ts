import type { FileLimits } from "../ports/workspace.ts";

const MEGABYTE = 1024 * 1024;

export const DEFAULT_FILE_LIMITS: FileLimits = { fileBytes: 10 * MEGABYTE, changeBytes: 500 * MEGABYTE };
export const MAX_CHANGED_FILES = 5000;
