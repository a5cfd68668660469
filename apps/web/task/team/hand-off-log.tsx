import { ArrowRightLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Placeholder } from "../../ui/placeholder.tsx";
import { Stretches } from "../agent/stretch.tsx";
import { useFollow } from "../agent/use-follow.ts";
import type { HandOff } from "../log/entries.ts";
import { HandOffCard } from "./hand-off-card.tsx";

const CARD_PIXELS = 84;

function Cards({ label, handOffs }: { label: string; handOffs: HandOff[] }): ReactNode {
  const { scroller, content } = useFollow();
  return (
    <div
      ref={scroller}
      role="log"
      aria-label={label}
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
      tabIndex={0}
      className="h-full overflow-y-auto"
    >
      <div ref={content}>
        <Stretches items={handOffs} itemPixels={CARD_PIXELS} scroller={scroller}>
          {(handOff) => <HandOffCard key={handOff.id} handOff={handOff} />}
        </Stretches>
      </div>
    </div>
  );
}

export function HandOffLog({ label, handOffs }: { label: string; handOffs: HandOff[] }): ReactNode {
  if (handOffs.length > 0) return <Cards label={label} handOffs={handOffs} />;
  return (
    <Placeholder icon={<ArrowRightLeft />} title="No hand-offs yet">
      An agent ends its turn by calling one of its tools, which wakes those who subscribe to it.
    </Placeholder>
  );
}
