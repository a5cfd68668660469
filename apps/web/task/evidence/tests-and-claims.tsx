import type { CheckedClaim, Proof } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Tick } from "../agent/card.tsx";
import { FileLink } from "../file-link.tsx";

function Row({ title, aside, children }: { title: string; aside: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <Disclosure
        className="h-7 px-2"
        summary={
          <>
            <span className="flex-1">{title}</span>
            <span className="text-muted">{aside}</span>
          </>
        }
      >
        <ul aria-label={title} className="max-h-64 overflow-y-auto pb-1">
          {children}
        </ul>
      </Disclosure>
    </div>
  );
}

function ClaimView({ claim: { claim, verified, evidence } }: { claim: CheckedClaim }): ReactNode {
  return (
    <li>
      <Disclosure
        className="px-2 py-0.5"
        summary={
          <span className="flex min-w-0 flex-1 gap-2">
            <Tick holds={verified} label={verified ? "Confirmed" : "Not confirmed"} />
            <Sentence>{claim}</Sentence>
          </span>
        }
      >
        <p className="pr-2 pb-1 pl-7.5 text-muted">
          <Sentence>{evidence || "The verifier gave no evidence."}</Sentence>
        </p>
      </Disclosure>
    </li>
  );
}

export function TestsAndClaims({ proof: { changedTests, claims } }: { proof: Proof }): ReactNode {
  const confirmed = claims.filter(({ verified }) => verified).length;
  return (
    <div className="divide-y overflow-hidden rounded-md border text-xs empty:hidden">
      {changedTests.length > 0 && (
        <Row title="Tests changed" aside={count(changedTests.length, "file")}>
          {changedTests.map((path) => (
            <li key={path} className="px-2 py-0.75">
              <FileLink path={path} isChanged />
            </li>
          ))}
        </Row>
      )}
      {claims.length > 0 && (
        <Row title="The agent's claims" aside={`${confirmed} of ${claims.length} confirmed`}>
          {[...claims.entries()].map(([place, claim]) => (
            <ClaimView key={place} claim={claim} />
          ))}
        </Row>
      )}
    </div>
  );
}
