import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api } from "../client/api.ts";
import { repositoryName } from "../client/format.ts";
import { useDebounced } from "../client/use-debounced.ts";
import { Picker, type PickerItem } from "../ui/picker.tsx";
import { statusLabel } from "../ui/state.tsx";
import { GROUPS, offeredCommands } from "./commands.ts";

export const PALETTE_TITLE = "Command palette";
const TASKS_SHOWN = 8;

function hasWords(text: string, query: string): boolean {
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const [query, setQuery] = useState("");
  const q = useDebounced(query);
  const { data, error, isSuccess, isPlaceholderData } = useQuery(
    api.history.queryOptions({ q, limit: TASKS_SHOWN }, { placeholderData: keepPreviousData }),
  );
  const isAnswered = isSuccess && !isPlaceholderData && q === query;
  // Enter must never open a task that only matched what was typed a moment ago.
  const tasks = (data?.rows ?? []).filter(
    ({ title, name, repo }) => isAnswered || hasWords(`${title} ${name} ${repo}`, query),
  );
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
    ...tasks.map(({ id, title, name, repo, status }) => ({
      id,
      label: title,
      detail: [statusLabel(status), repo && repositoryName(repo), name].filter(Boolean).join(" · "),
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
      empty={error?.message ?? (isAnswered ? "No command or task matches." : "Searching…")}
      onClose={onClose}
    />
  );
}
