"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useEffect } from "react";
import { Logo } from "../ui/logo.tsx";
import { NotLoaded } from "../ui/placeholder.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { type Reference, readReference } from "./document.ts";
import { ContentView, OperationView } from "./operation-view.tsx";

function Group({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <section id={name.toLowerCase()} aria-label={name} className="scroll-mt-14">
      <h2 className="border-b pb-2 text-base font-semibold">{name}</h2>
      {children}
    </section>
  );
}

function ReferenceView({ groups, error }: Reference): ReactNode {
  // The browser looked for the address's anchor before there was one.
  useEffect(() => void document.getElementById(location.hash.slice(1))?.scrollIntoView(), []);
  return (
    <>
      {groups.map(({ name, operations }) => (
        <Group key={name} name={name}>
          <ul>
            {operations.map((operation) => (
              <OperationView key={operation.operationId} operation={operation} />
            ))}
          </ul>
        </Group>
      ))}
      <Group name="Errors">
        <p className="py-3 text-muted">Every refusal has this body. Its message names the cause and the fix.</p>
        <ContentView title="Answer 4xx or 5xx" content={error} />
      </Group>
    </>
  );
}

/** It stands outside the shell, which would ask for a sign-in. */
export function ApiPage(): ReactNode {
  const { data, error, refetch } = useQuery({ queryKey: ["openapi"], queryFn: readReference });
  return (
    <>
      <title>API · Proofloop</title>
      <header className="sticky top-0 z-10 border-b bg-panel">
        <div className="mx-auto flex h-10 max-w-4xl items-center justify-between gap-3 px-4">
          <Link href="/" prefetch={false} className="flex items-center gap-2 font-semibold">
            <Logo className="size-4.5" />
            <span className="max-sm:sr-only">Proofloop</span>
          </Link>
          <nav aria-label="Groups" className="flex gap-2.5 overflow-x-auto text-muted max-sm:text-xs sm:gap-4">
            {data &&
              [...data.groups, { name: "Errors" }].map(({ name }) => (
                <a key={name} href={`#${name.toLowerCase()}`} className="py-1 whitespace-nowrap hover:text-ink">
                  {name}
                </a>
              ))}
          </nav>
        </div>
      </header>
      <main className="mx-auto flex max-w-4xl flex-col gap-10 px-4 py-6 wide:py-12">
        <div>
          <h1 className="text-xl font-semibold tracking-tight">The REST API</h1>
          <p className="mt-1 max-w-2xl text-muted">
            <Sentence>Send JSON, with the header `Authorization: Bearer TOKEN`. Make a token on</Sentence>{" "}
            <Link href="/account" prefetch={false} className="link">
              your account page
            </Link>
            . To generate a client, use{" "}
            <a href="/api/openapi.json" className="link">
              the OpenAPI document
            </a>
            , from which this page is made.
          </p>
        </div>
        {data ? <ReferenceView {...data} /> : <NotLoaded what="the routes" error={error} retry={refetch} />}
      </main>
    </>
  );
}
