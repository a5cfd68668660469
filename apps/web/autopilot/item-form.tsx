import type { Item, ItemEdit } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { linesOf, textOf } from "../client/form-values.ts";
import { AreaField, FieldRow, TextField } from "../ui/field.tsx";

/** `children` take the place of its dependencies. */
export function ItemFields({ item, children }: { item?: Item; children?: ReactNode }): ReactNode {
  return (
    <>
      <TextField label="Title" name="title" required maxLength={200} defaultValue={item?.title} autoFocus />
      <AreaField label="Description" name="description" defaultValue={item?.description} />
      <AreaField
        isCode
        label="Pass criteria"
        name="checks"
        hint="Commands that must all pass, one a line. With none, the project's checks decide."
        defaultValue={item?.checks.join("\n")}
      />
      <FieldRow>
        <TextField
          label="Priority"
          name="priority"
          type="number"
          min={-1000}
          max={1000}
          defaultValue={item?.priority ?? 0}
        />
        {children ?? (
          <TextField
            label="Depends on"
            name="dependsOn"
            placeholder="item-1, item-2"
            defaultValue={item?.dependsOn.join(", ")}
          />
        )}
      </FieldRow>
    </>
  );
}

/** A command of several lines is one check, so an item's own are kept where their text is unchanged. */
export function itemOf(form: FormData, item?: Item): ItemEdit {
  const isSame = item && (textOf(form, "checks") ?? "") === item.checks.join("\n");
  return {
    title: textOf(form, "title") ?? "",
    description: textOf(form, "description") ?? "",
    checks: isSame ? item.checks : (linesOf(form, "checks") ?? []),
    priority: Number(form.get("priority")),
    dependsOn:
      textOf(form, "dependsOn")
        ?.toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean) ?? [],
  };
}
