import { ArrowRightLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Stretches } from "../agent/stretch.tsx";
import { FollowedLog } from "../crew/followed-log.tsx";
import type { HandOff } from "../log/entries.ts";
import { HandOffCard } from "./hand-off-card.tsx";

const CARD_PIXELS = 84;

export function HandOffLog({ label, handOffs }: { label: string; handOffs: HandOff[] }): ReactNode {
  if (handOffs.length === 0) {
    return (
      <Placeholder icon={<ArrowRightLeft />} title="No hand-offs yet">
        An agent ends its turn by calling one of its tools, which wakes those who subscribe to it.
      </Placeholder>
    );
  }
  return (
    <FollowedLog label={label}>
      {(scroller) => (
        <Stretches items={handOffs} itemPixels={CARD_PIXELS} scroller={scroller}>
          {(handOff) => <HandOffCard key={handOff.id} handOff={handOff} />}
        </Stretches>
      )}
    </FollowedLog>
  );
}
