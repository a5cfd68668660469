import type { HookTerms } from "../../protocol/index.ts";
import type { HookCall } from "../hook.ts";

/** One at a time, and each gets one reply. `run` is a hook's place among its file's. */
export type Order = { file: string } | { file: string; run: number; call: HookCall };

export type Reply = { hooks: HookTerms[] } | { json: string } | { failure: string };
