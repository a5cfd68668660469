import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Sentence } from "../../ui/sentence.tsx";

interface CardProps {
  icon: ReactNode;
  title: string;
  aside: ReactNode;
  startsOpen: boolean;
  children: ReactNode;
}

/** What an agent or the engine handed in. */
export function Card({ icon, title, aside, startsOpen, children }: CardProps): ReactNode {
  return (
    <div className="card my-2 overflow-hidden">
      <Disclosure
        startsOpen={startsOpen}
        className="h-8 px-3"
        summary={
          <>
            <span className="text-faint">{icon}</span>
            <span className="flex-1 font-medium whitespace-nowrap">{title}</span>
            <span className="flex min-w-0 truncate text-xs text-faint">{aside}</span>
          </>
        }
      >
        <div className="flex flex-col gap-2.5 border-t p-3">{children}</div>
      </Disclosure>
    </div>
  );
}

export function Bullets({ title, items }: { title: string; items: string[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <h3 className="caption">{title}</h3>
      <ul className="mt-1 list-disc space-y-1 pl-4 text-muted marker:text-faint">
        {[...new Set(items)].map((item) => (
          <li key={item}>
            <Sentence>{item}</Sentence>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Tick({ holds, label }: { holds: boolean; label: string }): ReactNode {
  const Icon = holds ? Check : X;
  return <Icon role="img" aria-label={label} className={`mt-0.75 ${holds ? "text-good" : "text-bad"}`} />;
}
