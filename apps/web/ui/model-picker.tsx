import type { Rates } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Check, ChevronDown, Cpu } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { api } from "../client/api.ts";
import { VERBATIM } from "./field.tsx";
import { Spinner } from "./state.tsx";

const MODELS_SHOWN = 100;
const ITEM = "flex h-7 cursor-pointer items-center gap-2 rounded-md px-2 aria-selected:bg-hover max-wide:h-9";
const LOOKS = {
  field: "input flex items-center gap-2 text-left",
  quiet: "flex h-6 min-w-0 items-center gap-1.5 rounded-md px-1.5 text-xs text-muted hover:bg-hover hover:text-ink",
};

function priceOf(rates: Rates | null): string {
  const perMillion = (rate: number): string => `$${(rate * 1_000_000).toFixed(2).replace(".00", "")}`;
  return rates ? `${perMillion(rates.input)} / ${perMillion(rates.output)}` : "";
}

/** Mounted only while it is open, so that no provider is asked for its list before someone wants it. */
function ModelList({ current, onChoose }: { current: string; onChoose(model: string): void }): ReactNode {
  const [query, setQuery] = useState("");
  const { data = [], error, isPending } = useQuery(api.models.queryOptions());
  const typed = query.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const matches = data
    .flatMap(({ models }) => models)
    .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
    .sort((a, b) => Number(b.name === (typed || current)) - Number(a.name === (typed || current)));
  const offersTyped = typed !== "" && matches[0]?.name !== typed && (matches.length === 0 || typed.includes("/"));
  const notes = [
    error?.message,
    ...data.map(({ fault }) => fault),
    !isPending && !error && data.length === 0 && "No provider is connected. Type a name as provider/model.",
    matches.length > MODELS_SHOWN && `${matches.length - MODELS_SHOWN} more. Type to find one.`,
  ].filter((note) => typeof note === "string");
  return (
    <Command label="Find a model" loop shouldFilter={false} vimBindings={false} className="flex min-h-0 flex-col">
      <Command.Input
        value={query}
        onValueChange={setQuery}
        placeholder="Find a model, or type provider/model"
        maxLength={300}
        className="h-9 w-full shrink-0 border-b px-3 outline-none"
        {...VERBATIM}
      />
      <Command.List
        label="Models"
        hidden={matches.length === 0 && !offersTyped}
        className="max-h-72 overflow-y-auto p-1"
      >
        {matches.slice(0, MODELS_SHOWN).map(({ name, rates }) => (
          <Command.Item key={name} value={name} onSelect={() => onChoose(name)} className={ITEM}>
            <Check className={name === current ? "" : "invisible"} />
            <span className="min-w-0 flex-1 truncate">{name}</span>
            <span className="text-xs text-faint tabular-nums">{priceOf(rates)}</span>
          </Command.Item>
        ))}
        {offersTyped && (
          <Command.Item value={`typed:${typed}`} onSelect={() => onChoose(typed)} className={ITEM}>
            <span className="truncate pl-5.5">Use “{typed}”</span>
          </Command.Item>
        )}
      </Command.List>
      <div role="status" className="shrink-0 space-y-1 border-t px-3 py-1.5 text-xs text-faint wrap-anywhere">
        {isPending && (
          <p className="flex items-center gap-2">
            <Spinner /> Asking the providers for their models…
          </p>
        )}
        {[...new Set(notes)].map((note) => (
          <p key={note}>{note}</p>
        ))}
        <p>Prices are for a million tokens, in / out.</p>
      </div>
    </Command>
  );
}

interface ModelPickerProps {
  /** As `provider/model`, or empty for the default. */
  value: string;
  onChange(model: string): void;
  /** What an empty value means, if not the model that a new task gets. */
  fallback?: string;
  look?: keyof typeof LOOKS;
}

export function ModelPicker({ value, onChange, fallback, look = "field" }: ModelPickerProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const defaultModel = useQuery(api.overview.queryOptions()).data?.defaultModel;
  const current = value || fallback || defaultModel || "";
  const choose = (model: string): void => {
    setOpen(false);
    if (model !== current) onChange(model);
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger role="combobox" aria-label="Model" title={current} className={LOOKS[look]}>
        <Cpu className="text-faint" />
        <span className="min-w-0 flex-1 truncate">
          {(look === "quiet" ? current.slice(current.indexOf("/") + 1) : current) || "Choose a model"}
        </span>
        <ChevronDown className="size-3! text-faint" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Choose a model"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          // Or a dialog around the picker would keep the list from scrolling.
          onWheel={(event) => event.stopPropagation()}
          onTouchMove={(event) => event.stopPropagation()}
          className="card z-50 flex max-h-(--radix-popover-content-available-height) w-92 max-w-[calc(100vw-1rem)] flex-col border-edge text-sm shadow-xl"
        >
          <ModelList current={current} onChoose={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
