import type { EffectContext } from "../runtime/effect-context.ts";

export async function tryHunks({ state, record }: EffectContext): Promise<void> {
  await record.commit({ type: "hunks_tried", checkpoint: state.proof?.checkpoint ?? "", trials: [], done: true });
}
