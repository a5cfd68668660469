"use client";

import dynamic from "next/dynamic";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";

// This route is rendered on each request, so the page's code is kept out of the server's memory.
const ProjectPage = dynamic(async () => (await import("../../../autopilot/project-page.tsx")).ProjectPage, {
  ssr: false,
});

export default function Page(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return <ProjectPage key={id} id={id} />;
}
