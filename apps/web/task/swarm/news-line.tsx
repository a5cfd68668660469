import { ChevronsUp, GitMerge, MessageCircleQuestion, Network, RotateCw, Split, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "../../ui/sentence.tsx";
import { Remark } from "../agent/remarks.tsx";
import type { News } from "../log/entries.ts";
import { UnitLink } from "./unit-link.tsx";

const ICONS: Record<News["sort"], ReactNode> = {
  opened: <Network className="text-faint" />,
  merged: <GitMerge className="text-good" />,
  split: <Split className="text-faint" />,
  again: <RotateCw className="text-faint" />,
  escalated: <ChevronsUp className="text-waiting" />,
  asks: <MessageCircleQuestion className="text-waiting" />,
  trouble: <TriangleAlert className="text-waiting" />,
};

export function NewsLine({ news: { sort, unit, text } }: { news: News }): ReactNode {
  return (
    <Remark icon={ICONS[sort]}>
      <UnitLink id={unit}>{unit ?? "The swarm"}</UnitLink> <Sentence>{text}</Sentence>
    </Remark>
  );
}
