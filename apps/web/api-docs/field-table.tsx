import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Sentence } from "../ui/sentence.tsx";
import { fieldsOf, notesOn, type SchemaField, typeOf } from "./schema.ts";

/** A field that has fields of its own opens to show them, so that a task's whole proof does not bury its status. */
function FieldRows({ field: { name, schema, isRequired }, depth }: { field: SchemaField; depth: number }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const inner = fieldsOf(schema);
  return (
    <>
      <tr className="border-b align-baseline *:py-1.5 *:pr-3 last:border-0">
        <th scope="row" style={{ paddingLeft: `${0.75 + depth}rem` }} className="text-left font-mono font-normal">
          {inner.length === 0 ? (
            name
          ) : (
            <button
              type="button"
              aria-expanded={isOpen}
              className="-my-1 flex min-h-6 items-center gap-1 text-left"
              onClick={() => setOpen(!isOpen)}
            >
              <span className="link">{name}</span>
              <ChevronRight className={`size-3! text-faint transition-transform ${isOpen ? "rotate-90" : ""}`} />
            </button>
          )}
        </th>
        <td className="text-muted">
          {typeOf(schema)}
          {!isRequired && <span className="text-faint">, optional</span>}
        </td>
        <td className="text-muted">
          <Sentence>{notesOn(schema)}</Sentence>
        </td>
      </tr>
      {isOpen && inner.map((field) => <FieldRows key={field.name} field={field} depth={depth + 1} />)}
    </>
  );
}

export function FieldTable({ label, fields }: { label: string; fields: SchemaField[] }): ReactNode {
  return (
    <div className="rounded-md border">
      <table aria-label={label} className="w-full table-fixed text-xs wrap-anywhere">
        <thead>
          <tr className="border-b bg-panel text-left text-faint *:py-1 *:font-medium">
            <th className="w-3/10 pl-3">Name</th>
            <th className="w-1/4">Type</th>
            <th>Notes</th>
          </tr>
        </thead>
        <tbody>
          {fields.map((field) => (
            <FieldRows key={field.name} field={field} depth={0} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
