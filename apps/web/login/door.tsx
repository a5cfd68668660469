import type { ReactNode } from "react";
import { Logo } from "../ui/logo.tsx";

/** The frame of a page for someone who is not signed in. */
export function Door({
  title,
  heading,
  intro,
  children,
}: {
  title: string;
  heading: string;
  intro: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-6 pt-6 pb-24">
      <title>{`${title} · Proofloop`}</title>
      <Logo className="size-8" />
      <div className="space-y-1.5">
        <h1 className="text-xl font-semibold tracking-tight">{heading}</h1>
        <p className="text-muted">{intro}</p>
      </div>
      {children}
    </main>
  );
}
