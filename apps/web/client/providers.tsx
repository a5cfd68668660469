"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { queryClient } from "./api.ts";

/** Pages render in the browser alone: the server stays small, and nothing can be typed into a form that is not live. */
export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [isMounted, setMounted] = useState(false);
  useEffect(() => setMounted(true), []);
  return <QueryClientProvider client={queryClient}>{isMounted && children}</QueryClientProvider>;
}
