"use client";

import dynamic from "next/dynamic";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";

// This route is rendered on each request, so the page's code is kept out of the server's memory.
const BatchPage = dynamic(async () => (await import("../../../batches/batch-page.tsx")).BatchPage, { ssr: false });

export default function Page(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return <BatchPage key={id} id={id} />;
}
