import { Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { chooseTheme, useChosenTheme } from "../client/browser.ts";
import { Section } from "../ui/section.tsx";

const THEMES = [
  { theme: "", label: "System", icon: <Monitor /> },
  { theme: "dark", label: "Dark", icon: <Moon /> },
  { theme: "light", label: "Light", icon: <Sun /> },
] as const;

export function Appearance(): ReactNode {
  const chosen = useChosenTheme();
  return (
    <Section title="Appearance" about="Kept in this browser.">
      <div role="radiogroup" aria-label="Theme" className="flex gap-0.5 self-start rounded-lg border border-edge p-0.5">
        {THEMES.map(({ theme, label, icon }) => (
          <label
            key={label}
            className="relative flex h-7 items-center gap-1.5 rounded-md px-3 text-muted outline-running hover:text-ink has-checked:bg-hover has-checked:text-ink has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name="theme"
              className="absolute inset-0 size-full cursor-pointer opacity-0"
              checked={theme === chosen}
              onChange={() => chooseTheme(theme)}
            />
            {icon}
            {label}
          </label>
        ))}
      </div>
    </Section>
  );
}
