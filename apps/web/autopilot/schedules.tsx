import { CalendarClock } from "lucide-react";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { send } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { TextField } from "../ui/field.tsx";
import { type ProjectProps, pathOf, When } from "./common.tsx";
import { ItemFields, itemOf } from "./item-form.tsx";
import { PauseButton, Remove } from "./part-actions.tsx";

export function Schedules({ project }: ProjectProps): ReactNode {
  const fields = (
    <ItemFields>
      <TextField label="Cron line" name="cron" required placeholder="0 3 * * 1-5" />
      <TextField label="Time zone" name="timezone" defaultValue={project.settings.timezone} />
    </ItemFields>
  );
  const add = (form: FormData): Promise<unknown> =>
    send("POST", pathOf(project, "/schedules"), {
      ...itemOf(form),
      cron: textOf(form, "cron"),
      timezone: textOf(form, "timezone"),
    });
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">Items that come back on a cron line.</p>
        <Confirm
          title="Add a schedule"
          consequence="It adds this item each time, unless the last one is still open."
          {...{ fields, action: "Add", onConfirm: add }}
          look="primary"
        >
          <Button>
            <CalendarClock />
            Add a schedule
          </Button>
        </Confirm>
      </div>
      <ul aria-label="Schedules">
        {project.schedules.map(({ id, title, cron, timezone, nextAt }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b py-1.5">
            <span className="flex-1 font-medium wrap-anywhere max-sm:basis-full">{title}</span>
            <span className="text-muted">
              <code className="text-xs">{cron}</code> in {timezone}
            </span>
            {nextAt && <When time={nextAt} />}
            <PauseButton project={project} what={id} />
            <Remove project={project} kind="schedules" id={id} />
          </li>
        ))}
      </ul>
    </>
  );
}
