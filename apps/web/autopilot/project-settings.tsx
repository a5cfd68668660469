import type { AutopilotSettings, GateRisk } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { linesOf, textOf } from "../client/form-values.ts";
import { callRest } from "../client/request.ts";
import { send } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { AreaField, CheckField, FieldRow, Form, SelectField, TextField } from "../ui/field.tsx";
import { Section } from "../ui/section.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { type ProjectProps, pathOf } from "./common.tsx";
import { LimitFields, limitOf, ModelField } from "./setting-fields.tsx";

const RISKS: Record<GateRisk, string> = {
  schema: "Schema changes",
  breaking_api: "Breaking APIs",
  dependencies: "Dependencies",
  high_risk: "Plans with a high risk",
};
const NUMBERS = {
  builders: "Items at once",
  revisions: "Revisions of an item",
  stuckMinutes: "Minutes until stuck",
  questionMinutes: "Minutes for an answer",
} as const;
const NUMBER = { type: "number", step: "any", required: true };

function changeOf(form: FormData, { checks }: AutopilotSettings): object {
  const texts = ["model", "setup", "timezone", "issueLabel", "report"].map((name) => [
    name,
    textOf(form, name) ?? null,
  ]);
  return {
    ...Object.fromEntries([...texts, ...Object.keys(NUMBERS).map((name) => [name, Number(form.get(name))])]),
    checks: textOf(form, "checks") === checks?.join("\n") ? checks : (linesOf(form, "checks") ?? null),
    budget: { daily: limitOf(form, "day"), monthly: limitOf(form, "month") },
    gates: {
      paths: linesOf(form, "paths") ?? [],
      risks: form.getAll("risks"),
      timeoutMinutes: Number(form.get("timeoutMinutes")),
      onTimeout: form.get("onTimeout"),
    },
  };
}

function GateFields({ gates }: Pick<AutopilotSettings, "gates">): ReactNode {
  return (
    <Section title="Gates" about="A change of these kinds waits for your approval.">
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        {(Object.keys(RISKS) as GateRisk[]).map((risk) => (
          <CheckField key={risk} name="risks" value={risk} defaultChecked={gates.risks.includes(risk)}>
            {RISKS[risk]}
          </CheckField>
        ))}
      </div>
      <AreaField
        isCode
        label="Paths"
        name="paths"
        hint="One a line, as in .gitignore."
        defaultValue={gates.paths.join("\n")}
      />
      <FieldRow>
        <TextField label="Minutes to wait" name="timeoutMinutes" defaultValue={gates.timeoutMinutes} {...NUMBER} />
        <SelectField
          label="With no answer"
          name="onTimeout"
          defaultValue={gates.onTimeout}
          options={[
            ["reject", "Reject"],
            ["approve", "Approve"],
          ]}
        />
      </FieldRow>
    </Section>
  );
}

export function ProjectSettings({ project }: ProjectProps): ReactNode {
  const { settings } = project;
  const router = useRouter();
  const save = useMutation({
    mutationFn: async (form: FormData) => send("PATCH", pathOf(project), changeOf(form, settings)),
  });
  const remove = (): Promise<void> => callRest("DELETE", pathOf(project)).then(() => router.replace("/autopilot"));
  return (
    <div className="flex max-w-2xl flex-col items-start gap-8 pt-2">
      <Form
        aria-label="Project settings"
        className="flex w-full flex-col gap-8"
        onSend={save.mutate}
        onInput={save.reset}
      >
        <Section title="Work" about="How items are built and checked.">
          <ModelField model={settings.model} />
          <AreaField
            isCode
            label="Setup"
            name="setup"
            placeholder="The repository's"
            defaultValue={settings.setup ?? ""}
          />
          <AreaField
            isCode
            label="Checks"
            name="checks"
            placeholder="The repository's"
            hint="What the branch must keep passing, one a line."
            defaultValue={settings.checks?.join("\n")}
          />
          <FieldRow>
            {(Object.keys(NUMBERS) as (keyof typeof NUMBERS)[]).map((name) => (
              <TextField key={name} label={NUMBERS[name]} name={name} defaultValue={settings[name]} {...NUMBER} />
            ))}
          </FieldRow>
          <FieldRow>
            <TextField label="Time zone" name="timezone" required defaultValue={settings.timezone} />
            <TextField
              label="Digest, as a cron line"
              name="report"
              placeholder="Never"
              defaultValue={settings.report ?? ""}
            />
            <TextField
              label="GitHub issues with the label"
              name="issueLabel"
              placeholder="None"
              defaultValue={settings.issueLabel ?? ""}
            />
          </FieldRow>
        </Section>
        <Section title="Budgets" about="Work pauses when one is used up, and goes on when it is renewed.">
          <LimitFields period="day" limit={settings.budget.daily} />
          <LimitFields period="month" limit={settings.budget.monthly} />
        </Section>
        <GateFields gates={settings.gates} />
        <div className="flex items-center gap-3">
          <Button type="submit" look="primary" busy={save.isPending}>
            Save
          </Button>
          <p role="status" className="text-muted">
            {save.isSuccess && "Saved."}
          </p>
          <ErrorNote error={save.error} />
        </div>
      </Form>
      <Confirm
        title={`Delete ${project.name}?`}
        consequence="Its work stops, and its backlog and audit log are deleted. Its tasks and branches stay."
        action="Delete"
        onConfirm={remove}
      >
        <Button look="danger">Delete the project</Button>
      </Confirm>
    </div>
  );
}
