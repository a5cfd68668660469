import { currentProof, hunkSeconds } from "../core/proof-state.ts";
import { required } from "../core/state.ts";
import { tryEachHunk } from "../proof/index.ts";
import type { EffectContext } from "../runtime/effect-context.ts";

export async function tryHunks({ state, parts, resources, record, signal }: EffectContext): Promise<void> {
  const { checkpoint, hunks } = required(currentProof(state), "proof");
  await tryEachHunk(
    {
      project: () => resources.project(state),
      seconds: hunkSeconds(state),
      earlier: hunks?.trials ?? [],
      record: (news) => record.commit({ type: "hunks_tried", checkpoint, ...news }),
      onFault: (error) => parts.logger.fault(error, `The hunks of task ${state.name}`),
      signal,
    },
    state.files,
  );
}
