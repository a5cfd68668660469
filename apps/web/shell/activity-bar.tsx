import { BookOpen, Command, Gauge, History, Keyboard, Layers, Moon, Settings, SquarePen, Sun } from "lucide-react";
import Link from "next/link";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { type ComponentProps, type ReactNode, useState } from "react";
import { chooseTheme, useTheme } from "../client/browser.ts";
import { keyCaps } from "../client/keyboard.ts";
import { useIsOwner } from "../client/user.ts";
import { INBOX } from "../history/address.ts";
import { sectionsFor } from "../settings/sections.ts";
import { Logo } from "../ui/logo.tsx";
import { useCommandKeys, useCommands } from "./commands.ts";
import { InboxLink } from "./inbox-link.tsx";
import { PALETTE_TITLE, Palette } from "./palette.tsx";
import { ShortcutsDialog } from "./shortcuts-dialog.tsx";

const ITEM =
  "flex size-8 shrink-0 items-center justify-center rounded-md text-faint transition-colors *:[svg]:size-4! hover:bg-hover hover:text-ink aria-pressed:text-ink aria-[current=page]:bg-hover aria-[current=page]:text-ink";

const PAGES = [
  { href: "/", label: "New task", shortcut: "n", icon: <SquarePen /> },
  { href: "/history", label: "History", shortcut: "h", icon: <History /> },
  { href: "/batches", label: "Batches", shortcut: "b", icon: <Layers /> },
  { href: "/autopilot", label: "Autopilot", shortcut: "d", icon: <Gauge /> },
  { href: "/skills", label: "Skills", shortcut: "s", icon: <BookOpen /> },
];

type ActivityButtonProps = ComponentProps<"button"> & { label: string; shortcut?: string };

export function ActivityButton({ label, shortcut, className = "", ...rest }: ActivityButtonProps): ReactNode {
  const title = shortcut ? `${label} (${keyCaps(shortcut).join("+")})` : label;
  return <button type="button" aria-label={label} title={title} className={`${ITEM} ${className}`} {...rest} />;
}

export function ActivityBar({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const pathname = usePathname();
  const isInbox = useSearchParams().get("status") === "waiting" && pathname === "/history";
  const sections = sectionsFor(useIsOwner());
  const otherTheme = useTheme() === "dark" ? "light" : "dark";
  const [dialog, setDialog] = useState<"palette" | "shortcuts" | null>(null);
  useCommandKeys();
  useCommands([
    ...PAGES.map(({ label, shortcut, href }) => ({
      title: label,
      group: "Go to" as const,
      keys: shortcut,
      run: () => router.push(href),
    })),
    { title: "Needs you", group: "Go to", run: () => router.push(INBOX) },
    ...sections.map(([id, title]) => ({
      title,
      group: "Settings" as const,
      run: () => router.push(`/settings#${id}`),
    })),
    { title: PALETTE_TITLE, group: "View", keys: "mod+k", run: () => setDialog("palette") },
    { title: "Keyboard shortcuts", group: "View", keys: "?", run: () => setDialog("shortcuts") },
    { title: `Switch to the ${otherTheme} theme`, group: "Settings", run: () => chooseTheme(otherTheme) },
  ]);
  return (
    <nav
      aria-label="Proofloop"
      className="flex shrink-0 items-center gap-1 bg-panel px-1.5 max-wide:h-10 max-wide:border-b wide:flex-col wide:border-r wide:pb-1.5"
    >
      <span className="flex h-9 w-8 items-center justify-center">
        <Logo className="size-4.5" />
      </span>
      {PAGES.map(({ href, label, shortcut, icon }) => (
        <Link
          key={href}
          href={href}
          aria-label={label}
          title={`${label} (${shortcut.toUpperCase()})`}
          aria-current={(pathname === href || pathname.startsWith(`${href}/`)) && !isInbox ? "page" : undefined}
          className={ITEM}
        >
          {icon}
        </Link>
      ))}
      <InboxLink className={ITEM} isCurrent={isInbox} />
      {children && <hr className="my-1 w-5" />}
      {children}
      <span className="flex-1" />
      <ActivityButton label={PALETTE_TITLE} shortcut="mod+k" onClick={() => setDialog("palette")}>
        <Command />
      </ActivityButton>
      <ActivityButton
        label="Keyboard shortcuts"
        shortcut="?"
        className="max-wide:hidden"
        onClick={() => setDialog("shortcuts")}
      >
        <Keyboard />
      </ActivityButton>
      <ActivityButton label={`Switch to the ${otherTheme} theme`} onClick={() => chooseTheme(otherTheme)}>
        {otherTheme === "dark" ? <Moon /> : <Sun />}
      </ActivityButton>
      <Link
        href="/settings"
        aria-label="Settings"
        title="Settings"
        aria-current={["/settings", "/account"].includes(pathname) ? "page" : undefined}
        className={ITEM}
      >
        <Settings />
      </Link>
      {dialog === "palette" && <Palette onClose={() => setDialog(null)} />}
      {dialog === "shortcuts" && <ShortcutsDialog onClose={() => setDialog(null)} />}
    </nav>
  );
}
