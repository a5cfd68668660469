import { type ReactNode, useId } from "react";
import { CopyLine } from "./copy-line.tsx";

export function Section({
  title,
  about,
  children,
}: {
  title: string;
  about: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex flex-col gap-3">
      <div className="border-b pb-2">
        <h2 id={id} className="font-medium">
          {title}
        </h2>
        <p className="text-muted">{about}</p>
      </div>
      {children}
    </section>
  );
}

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="-mt-3 empty:hidden">{children}</ul>;
}

interface RowProps {
  icon: ReactNode;
  name: string;
  detail: string;
  children: ReactNode;
}

export function Row({ icon, name, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex min-h-10 items-center gap-2 border-b py-1 pl-2 wide:pl-3 *:[svg]:text-faint">
      {icon}
      <div className="flex min-w-0 flex-1 gap-x-3 wrap-anywhere max-sm:flex-col sm:items-baseline">
        <span className="font-medium sm:max-w-2/3 sm:shrink-0">{name}</span>
        <span className="text-xs text-faint">{detail}</span>
      </div>
      {children}
    </li>
  );
}

/** A secret that the server keeps only a hash of. */
export function ShownOnce({
  label,
  secret,
  children,
}: {
  label: string;
  secret: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col gap-2 rounded-lg border border-good/40 bg-good/5 p-3">
      <p role="status" className="wrap-anywhere">
        {children} <span className="text-muted">Copy it now: it is not shown again.</span>
      </p>
      <CopyLine label={label}>{secret}</CopyLine>
    </div>
  );
}
