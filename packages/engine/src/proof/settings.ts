import type { BaseTree } from "../ports/workspace.ts";
import type { ProjectSettings } from "../protocol/index.ts";
import { readConfig } from "./config.ts";
import { detect } from "./detect/index.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

/** The task's values, else those of `.proofloop/config.yaml`, else detected ones. An empty value means none. */
export async function resolveSettings(
  tree: BaseTree,
  overrides: { setup?: string; checks?: string[] },
): Promise<ProjectSettings> {
  const config = await readConfig(tree);
  const detected = await detect(tree);
  const checks = (overrides.checks ?? config.checks ?? detected.checks).map((check) => check.trim()).filter(Boolean);
  const source = overrides.checks ? "task" : config.checks ? "config" : "detected";
  return {
    setup: (overrides.setup ?? config.setup ?? detected.setup)?.trim() || null,
    checks,
    source: checks.length > 0 ? source : "none",
    timeoutSeconds: config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    image: config.image ?? null,
    hosts: config.hosts ?? [],
    env: config.env ?? {},
    deny: config.deny ?? [],
    ...(config.hooks?.length && { hooks: config.hooks }),
    ...(config.preview && { preview: config.preview }),
  };
}
