import type { RunState } from "../core/state.ts";
import type { Modules } from "../hooks/modules/index.ts";
import type { Parts } from "./parts.ts";
import type { Recorder } from "./recorder.ts";
import type { Resources } from "./resources.ts";

/** All that an effect may use. It ends by committing events after which it is no longer wanted. */
export interface EffectContext {
  /** The run as it was when the effect started. */
  state: RunState;
  parts: Parts;
  resources: Resources;
  modules: Modules;
  record: Recorder;
  signal: AbortSignal;
}
