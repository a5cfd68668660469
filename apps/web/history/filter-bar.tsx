import { Status, type TaskFilter, Verdict } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../client/api.ts";
import { capitalize, repositoryName } from "../client/format.ts";
import { Button } from "../ui/button.tsx";
import { statusLabel } from "../ui/state.tsx";
import { changeAddress, clearFilters, RECENT_DAYS, usedFilters } from "./address.ts";
import { dayStart, dayText, parseDay } from "./calendar.ts";
import { SearchBox } from "./search-box.tsx";

const CONTROL = "input py-0 max-wide:flex-1 max-wide:basis-2/5 wide:min-h-7 wide:w-34";

type Option = [value: string, label: string];

const STATUSES: Option[] = [
  ["waiting", "Needs you"],
  ["working", "Under way"],
  ...Status.options.map((status): Option => [status, statusLabel(status)]),
];

interface ChoiceProps {
  label: string;
  value: string | undefined;
  options: Option[];
  onChoose(value: string): void;
}

function Choice({ label, value = "", options, onChoose }: ChoiceProps): ReactNode {
  return (
    <select
      aria-label={label}
      className={`${CONTROL} truncate ${value ? "bg-hover font-medium" : "text-muted"}`}
      value={value}
      onChange={(event) => onChoose(event.target.value)}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A date that is half typed stays in the field, and out of the address. */
function DayField({ name, day }: { name: "from" | "to"; day: string }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      type="date"
      aria-label={capitalize(name)}
      className={CONTROL}
      value={typed ?? day}
      onBlur={() => setTyped(null)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        if (parseDay(value)) changeAddress({ [name]: value }, "replaceState");
      }}
    />
  );
}

function chooseDates(choice: string): void {
  const [from, to] = choice === "range" ? [dayText(dayStart(Date.now(), -29)), dayText(Date.now())] : [];
  changeAddress({ days: from ? "" : choice, from, to });
}

function repositoryOptions(locations: string[]): Option[] {
  const names = locations.map(repositoryName);
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return locations.map((location) => [
    location,
    isShared(repositoryName(location)) ? location : repositoryName(location),
  ]);
}

export function FilterBar({ filter, days }: { filter: TaskFilter; days: string }): ReactNode {
  const { data: known = [] } = useQuery(api.repositories.queryOptions());
  const { q = "", status, verdict, repo, since, until } = filter;
  const locations = [...new Set([...known.map(({ location }) => location), ...(repo ? [repo] : [])])];
  const dates = Object.hasOwn(RECENT_DAYS, days) ? days : (since ?? until) === undefined ? "" : "range";
  return (
    <search className="flex shrink-0 flex-wrap items-center gap-2 border-b p-2 wide:px-3">
      <SearchBox q={q} />
      <Choice label="Status" value={status} options={STATUSES} onChoose={(value) => changeAddress({ status: value })} />
      <Choice
        label="Verdict"
        value={verdict}
        options={Verdict.options.map((option) => [option, capitalize(option)])}
        onChoose={(value) => changeAddress({ verdict: value })}
      />
      <Choice
        label="Repository"
        value={repo}
        options={repositoryOptions(locations)}
        onChoose={(value) => changeAddress({ repo: value })}
      />
      <Choice
        label="Date"
        value={dates}
        options={[...Object.entries(RECENT_DAYS), ["range", "Date range"]]}
        onChoose={chooseDates}
      />
      {dates === "range" && (
        <>
          <DayField name="from" day={since ? dayText(since) : ""} />
          <DayField name="to" day={until ? dayText(dayStart(until, -1)) : ""} />
        </>
      )}
      {usedFilters(filter).length > 0 && (
        <Button look="quiet" onClick={clearFilters}>
          Clear filters
        </Button>
      )}
    </search>
  );
}
