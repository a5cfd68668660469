"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Placeholder } from "../ui/placeholder.tsx";

export default function PageFailure({ error }: { error: Error }): ReactNode {
  return (
    <main className="h-dvh">
      <title>Page failed · Proofloop</title>
      <Placeholder icon={<TriangleAlert />} title="This page failed">
        <p>Tasks run on the server, so no work is lost.</p>
        <p className="font-mono text-xs">{error.message}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Placeholder>
    </main>
  );
}
