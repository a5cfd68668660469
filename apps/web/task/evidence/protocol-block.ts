import type { Finding, Proof } from "@proofloop/engine/protocol";

/** Whether a proof has failed by a protocol's rule alone, so that no page may blame a check. */
export function isBlockedByProtocol({ checks, findings }: Proof): boolean {
  const has = (kind: Finding["kind"]): boolean => findings.some((finding) => finding.kind === kind);
  return has("protocol_blocks") && !has("setup_fails") && checks.every(({ passed }) => passed);
}
