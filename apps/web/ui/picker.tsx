import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { Modal } from "./dialog.tsx";
import { Keys } from "./keys.tsx";

export interface PickerItem {
  id: string;
  label: ReactNode;
  detail?: ReactNode;
  icon?: ReactNode;
  keys?: string;
  group?: string;
  /** Called after the picker has closed, so it may move the focus or open another dialog. */
  run(): void;
}

interface PickerProps {
  label: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  /** Shown as given, under their groups: filtering and ranking are the caller's. */
  items: PickerItem[];
  empty: ReactNode;
  onClose(): void;
}

/** cmdk trims an item's value, and an id may be a path that ends in a space. */
const cmdkValue = ({ id }: PickerItem): string => JSON.stringify(id);

export function Picker({ label, placeholder, query, onQuery, items, empty, onClose }: PickerProps): ReactNode {
  const chosen = useRef<PickerItem>(null);
  const [marked, setMarked] = useState("");
  const values = items.map(cmdkValue);
  const groups = [...new Set(items.map(({ group }) => group))];
  const choose = (item: PickerItem): void => {
    chosen.current = item;
    onClose();
  };
  return (
    <Modal
      className="w-150 overflow-hidden"
      aria-describedby={undefined}
      onClose={onClose}
      onClosed={() => chosen.current?.run()}
    >
      <Radix.Title className="sr-only">{label}</Radix.Title>
      <Command
        label={label}
        loop
        shouldFilter={false}
        vimBindings={false}
        value={values.includes(marked) ? marked : (values[0] ?? "")}
        onValueChange={setMarked}
        className="flex min-h-0 flex-col outline-none"
      >
        <div className="flex shrink-0 items-center gap-2.5 border-b px-3.5">
          <Search className="text-faint" />
          <Command.Input
            value={query}
            onValueChange={onQuery}
            placeholder={placeholder}
            maxLength={200}
            className="h-11 min-w-0 flex-1 text-base outline-none"
          />
        </div>
        <Command.List
          label={label}
          hidden={items.length === 0}
          className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5"
        >
          {groups.map((group) => (
            <Command.Group
              key={group ?? ""}
              value={group ?? "items"}
              heading={group && <div className="caption px-2 pt-2 pb-1">{group}</div>}
            >
              {items
                .filter((item) => item.group === group)
                .map((item) => (
                  <Command.Item
                    key={item.id}
                    value={cmdkValue(item)}
                    onSelect={() => choose(item)}
                    className="flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 aria-selected:bg-hover max-wide:h-10"
                  >
                    {item.icon}
                    <span className="truncate">{item.label}</span>
                    <span className="min-w-0 flex-1 truncate text-xs text-faint">{item.detail}</span>
                    {item.keys && <Keys keys={item.keys} />}
                  </Command.Item>
                ))}
            </Command.Group>
          ))}
        </Command.List>
        <div role="status" className="text-center text-muted">
          {items.length === 0 && <div className="p-6">{empty}</div>}
        </div>
      </Command>
    </Modal>
  );
}
