import type { ReactNode } from "react";

export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg
      viewBox="4 4 24 24"
      aria-hidden="true"
      fill="none"
      stroke="currentColor"
      strokeWidth="2.4"
      strokeLinecap="round"
      strokeLinejoin="round"
      className={className}
    >
      <path d="M25 16a9 9 0 1 1-5.3-8.2" />
      <path d="m12.4 15.4 3.3 3.3L25 9" />
    </svg>
  );
}
