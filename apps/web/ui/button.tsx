import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { Spinner } from "./state.tsx";

const BASE =
  "inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap transition-colors focus-visible:outline-offset-1 disabled:opacity-50 max-wide:h-8";

const LOOKS = {
  primary: "bg-ink text-canvas hover:bg-ink/85",
  plain: "border border-edge bg-raised hover:bg-hover",
  quiet: "text-muted hover:bg-hover hover:text-ink",
  danger: "border border-bad/40 text-bad hover:bg-bad/10",
};

export function buttonClass(look: keyof typeof LOOKS = "plain"): string {
  return `${BASE} ${LOOKS[look]}`;
}

type ButtonProps = ComponentProps<"button"> & { look?: keyof typeof LOOKS; busy?: boolean };

export function Button({ look, busy = false, disabled, className = "", children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`${buttonClass(look)} ${className}`} disabled={disabled || busy} {...rest}>
      {busy && <Spinner />}
      {children}
    </button>
  );
}

export function ButtonLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className={`${buttonClass()} text-ink`}>
      {children}
    </Link>
  );
}

export function IconButton({
  label,
  className = "",
  ...rest
}: ComponentProps<"button"> & { label: string }): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={`inline-flex size-6 shrink-0 items-center justify-center rounded-md text-faint hover:bg-hover hover:text-ink disabled:opacity-50 ${className}`}
      {...rest}
    />
  );
}
