import type { UnitSpec } from "@proofloop/engine/core";
import type { ReactNode } from "react";

/** What a unit owns, waits for, offers and asks of its agent. Only the rows that it has. */
export function UnitTerms({ spec }: { spec: UnitSpec }): ReactNode {
  const { files, tables, endpoints, components, locks, dependsOn, needs, requires, prefers, checks, model } = spec;
  const published = spec.publishes?.map(({ name, signature }) =>
    signature.includes(name) ? signature : `${name} ${signature}`.trim(),
  );
  const rows = Object.entries({
    Owns: files,
    Tables: tables,
    Endpoints: endpoints,
    Components: components,
    Locks: locks,
    After: dependsOn,
    Publishes: published,
    Needs: needs,
    Requires: requires,
    Prefers: prefers,
    Checks: checks,
    Model: model ? [model] : [],
  });
  return (
    <dl className="space-y-0.5 text-xs empty:hidden">
      {rows.map(
        ([label, items = []]) =>
          items.length > 0 && (
            <div key={label} className="flex gap-2">
              <dt className="w-18 shrink-0 text-faint">{label}</dt>
              <dd className="flex min-w-0 flex-wrap gap-x-4 font-mono text-muted">
                {[...new Set(items)].map((item) => (
                  <span key={item} className="whitespace-pre-wrap wrap-anywhere">
                    {item}
                  </span>
                ))}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
