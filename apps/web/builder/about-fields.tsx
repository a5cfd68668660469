import type { SkillAbout } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { AreaField, FieldRow, TextField } from "../ui/field.tsx";

const FACTS = ["purpose", "description", "industry", "function"] as const;

export function AboutFields({ about = {}, text }: { about?: SkillAbout; text?: string }): ReactNode {
  return (
    <>
      <AreaField
        label="What should it know?"
        name="text"
        required
        autoFocus
        defaultValue={text}
        placeholder="How we check a carrier's invoice before we pay it"
      />
      <FieldRow>
        <TextField label="Name" name="name" defaultValue={about.name} placeholder="freight-invoices" />
        <TextField label="Tags" name="tags" defaultValue={about.tags?.join(", ")} placeholder="With commas" />
      </FieldRow>
      <TextField
        label="Purpose"
        name="purpose"
        defaultValue={about.purpose}
        placeholder="What agents should be able to do"
      />
      <TextField label="Description" name="description" defaultValue={about.description} />
      <FieldRow>
        <TextField label="Industry" name="industry" defaultValue={about.industry} />
        <TextField label="Function" name="function" defaultValue={about.function} placeholder="Such as billing" />
      </FieldRow>
    </>
  );
}

export function aboutOf(form: FormData): SkillAbout {
  return {
    ...Object.fromEntries(FACTS.map((name) => [name, textOf(form, name) ?? ""])),
    name: textOf(form, "name")?.toLowerCase().replace(/\s+/g, "-"),
    tags:
      textOf(form, "tags")
        ?.split(",")
        .filter((tag) => tag.trim() !== "") ?? [],
  };
}
