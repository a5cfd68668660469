"use client";

import dynamic from "next/dynamic";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";

// This route is rendered on each request, so the IDE's code is kept out of the server's memory.
const TaskPage = dynamic(async () => (await import("../../../task/task-page.tsx")).TaskPage, { ssr: false });

export default function Page(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return <TaskPage key={id} id={id} />;
}
