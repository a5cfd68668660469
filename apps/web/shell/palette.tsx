import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api } from "../client/api.ts";
import { Picker, type PickerItem } from "../ui/picker.tsx";
import { statusLabel } from "../ui/state.tsx";
import { GROUPS, offeredCommands } from "./commands.ts";

export const PALETTE_TITLE = "Command palette";

function hasWords(text: string, query: string): boolean {
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const [query, setQuery] = useState("");
  const { data } = useQuery(api.tasks.queryOptions({ limit: 50 }));
  const commands = offeredCommands().filter(
    ({ title, group }) => title !== PALETTE_TITLE && hasWords(`${group} ${title}`, query),
  );
  const items: PickerItem[] = [
    ...GROUPS.flatMap((name) => commands.filter(({ group }) => group === name)).map(({ title, group, keys }) => ({
      id: `${group} ${title} ${keys}`,
      label: title,
      group,
      keys,
      // Its owner may have rendered again since the list was drawn.
      run: () =>
        offeredCommands()
          .findLast((now) => now.title === title && now.group === group)
          ?.run(),
    })),
    ...(data?.tasks ?? [])
      .filter(({ title }) => hasWords(title, query))
      .slice(0, 8)
      .map(({ id, title, status }) => ({
        id,
        label: title,
        detail: statusLabel(status),
        group: "Tasks",
        run: () => router.push(`/tasks/${id}`),
      })),
  ];
  return (
    <Picker
      label={PALETTE_TITLE}
      placeholder="Run a command or find a task"
      query={query}
      onQuery={setQuery}
      items={items}
      empty="No command or task matches."
      onClose={onClose}
    />
  );
}
