import { isStale, type RunState } from "@proofloop/engine/core";
import type { ComparedPage, VisualEvidence } from "@proofloop/engine/protocol";
import { Images } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "../../client/format.ts";
import { Button } from "../../ui/button.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { Picture } from "../live/picture.tsx";
import { useWorkbench } from "../workbench-context.ts";

const LAYOUTS = {
  beside: { label: "Side by side", hint: "All three pictures in a row" },
  large: { label: "Large", hint: "One under another" },
};

function changeOf({ difference }: ComparedPage): string {
  if (!difference) return "Not compared";
  const share = difference.share < 0.001 ? "Under 0.1" : (difference.share * 100).toFixed(1);
  return difference.pixels === 0 ? "Looks the same" : `${share}% differs`;
}

export function PagesSummary({ visual: { pages, problems } }: { visual: VisualEvidence }): ReactNode {
  const { showLive } = useWorkbench();
  const changed = pages.filter(({ difference }) => difference?.pixels !== 0).length;
  const errors = pages.flatMap(({ newErrors }) => newErrors).length;
  return (
    <div className="flex items-center gap-2">
      <p className="flex-1">
        {pages.length > 0 && `${changed} of ${count(pages.length, "page")} changed. `}
        {errors > 0 && <span className="text-bad">{count(errors, "new error")}. </span>}
        {problems.length > 0 && <span className="text-waiting">Some pictures are missing.</span>}
      </p>
      <Button onClick={() => showLive("pages")}>
        <Images />
        See the pages
      </Button>
    </div>
  );
}

function PageRow({ page, isLarge }: { page: ComparedPage; isLarge: boolean }): ReactNode {
  const { path, before, after, difference, newErrors } = page;
  const pictures = Object.entries({
    Before: before,
    After: after,
    ...(difference?.pixels && { Difference: difference }),
  });
  return (
    <section aria-label={`The page ${path}`} className="space-y-2">
      <div className="flex items-baseline justify-between gap-4 border-b pb-2">
        <h3 className="font-mono font-medium wrap-anywhere">{path}</h3>
        <span className="shrink-0 text-xs text-faint">{changeOf(page)}</span>
      </div>
      {newErrors.map((error) => (
        <p key={error} className="flex items-baseline gap-2 font-mono text-xs wrap-anywhere">
          <Badge tone="bad">New error</Badge>
          {error}
        </p>
      ))}
      <div className={`grid gap-3 ${isLarge ? "" : "sm:grid-cols-3"}`}>
        {pictures.map(([side, shot]) => (
          <figure key={side} className="space-y-1">
            <figcaption className="text-xs font-medium text-muted">{side}</figcaption>
            {shot ? (
              <Picture blob={shot.picture} label={`${side}: ${path}`} />
            ) : (
              <p className="text-faint">No picture.</p>
            )}
          </figure>
        ))}
      </div>
    </section>
  );
}

export function ComparedPages({ state }: { state: RunState }): ReactNode {
  const [layout, setLayout] = useState<keyof typeof LAYOUTS>("beside");
  const { proof } = state;
  if (!proof?.visual) return <p className="p-6 text-muted">The latest proof has no pictures.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach
    <article aria-label="Pages" tabIndex={0} className="h-full space-y-6 overflow-y-auto p-4">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="text-base font-semibold">Before and after</h2>
        {isStale(proof, state) && <Badge tone="waiting">Out of date</Badge>}
        <Segmented
          aria-label="Layout"
          name="pages-layout"
          choices={LAYOUTS}
          value={layout}
          onChange={(next) => setLayout(next)}
          className="ml-auto max-sm:hidden"
        />
      </div>
      {[...new Set(proof.visual.problems)].map((problem) => (
        <p key={problem} className="text-waiting">
          <Sentence>{problem}</Sentence>
        </p>
      ))}
      {proof.visual.pages.map((page) => (
        <PageRow key={page.path} page={page} isLarge={layout === "large"} />
      ))}
    </article>
  );
}
