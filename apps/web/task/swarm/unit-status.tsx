import type { UnitStatus } from "@proofloop/engine/protocol";
import { Ban, CircleCheck, CircleDashed, CircleDot, CircleX, Split } from "lucide-react";
import { type Look, Spinner } from "../../ui/state.tsx";

export const UNIT_STATUSES: Record<UnitStatus, Look> = {
  queued: { label: "Queued", tone: "neutral", icon: <CircleDashed /> },
  running: { label: "Running", tone: "running", icon: <Spinner /> },
  blocked: { label: "Needs you", tone: "waiting", icon: <CircleDot /> },
  done: { label: "Done", tone: "good", icon: <CircleCheck /> },
  split: { label: "Split", tone: "neutral", icon: <Split /> },
  failed: { label: "Failed", tone: "bad", icon: <CircleX /> },
  stopped: { label: "Stopped", tone: "neutral", icon: <Ban /> },
};
