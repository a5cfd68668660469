import type { EffectContext } from "../effect-context.ts";

export async function summarise(_context: EffectContext): Promise<void> {}
