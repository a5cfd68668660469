import { ProjectDocument } from "@proofloop/engine/protocol";
import { Lightbulb, Telescope } from "lucide-react";
import { type ReactNode, useState } from "react";
import { textOf } from "../client/form-values.ts";
import { send, useRest } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { AreaField, CheckField } from "../ui/field.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { type ProjectProps, pathOf, StatusBadge, TABLE, TaskLink } from "./common.tsx";
import { Remove, Retry } from "./part-actions.tsx";

export function AddIdea({ project }: ProjectProps): ReactNode {
  const fields = (
    <>
      <AreaField label="Your idea" name="text" required autoFocus />
      <CheckField name="discuss" defaultChecked>
        Talk it through with me first
      </CheckField>
    </>
  );
  return (
    <Confirm
      title="Give an idea"
      consequence="It becomes a spec, then backlog items, which are built in turn."
      fields={fields}
      action="Hand it over"
      look="primary"
      onConfirm={(form) =>
        send("POST", pathOf(project, "/ideas"), { text: textOf(form, "text"), discuss: form.has("discuss") })
      }
    >
      <Button>
        <Lightbulb />
        Give an idea
      </Button>
    </Confirm>
  );
}

function Reader({ project, id, onClose }: ProjectProps & { id: string; onClose(): void }): ReactNode {
  const { data, error } = useRest(pathOf(project, `/documents/${id}`), ProjectDocument);
  return (
    <Dialog
      isWide
      title={data?.title ?? id}
      description={data?.parent ? `${id}, from ${data.parent}` : id}
      onClose={onClose}
    >
      {data && <Markdown>{data.text || data.request || "It is not written yet."}</Markdown>}
      <ErrorNote error={error} />
      <div className="flex justify-end gap-1.5">
        {data?.status === "failed" && <Retry project={project} kind="documents" id={id} />}
        <Remove project={project} kind="documents" id={id} />
      </div>
    </Dialog>
  );
}

export function Documents({ project }: ProjectProps): ReactNode {
  const [openId, open] = useState<string | null>(null);
  const opened = project.documents.find(({ id }) => id === openId);
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">Ideas, with the research, specs and backlogs that come of them.</p>
        <Confirm
          title="Have a question researched"
          consequence="The research agent searches and reads the web, and cites its sources."
          fields={<AreaField label="Your question" name="question" required autoFocus />}
          action="Ask"
          look="primary"
          onConfirm={(form) => send("POST", pathOf(project, "/research"), { question: textOf(form, "question") })}
        >
          <Button>
            <Telescope />
            Research
          </Button>
        </Confirm>
      </div>
      <table aria-label="Documents" className={TABLE}>
        <tbody>
          {project.documents.toReversed().map(({ id, title, status, taskId }) => (
            <tr key={id}>
              <td className="whitespace-nowrap text-faint">{id}</td>
              <td className="w-full">
                <button type="button" className="link text-left font-medium wrap-anywhere" onClick={() => open(id)}>
                  {title}
                </button>
              </td>
              <td>
                <StatusBadge status={status} />
              </td>
              <td className="text-muted">
                <TaskLink id={taskId} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {opened && <Reader project={project} id={opened.id} onClose={() => open(null)} />}
    </>
  );
}
