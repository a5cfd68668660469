import { Actor, LogPage, LogTopic } from "@proofloop/engine/protocol";
import { type ReactNode, useState } from "react";
import { capitalize } from "../client/format.ts";
import { SelectField } from "../ui/field.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { nameOf, type ProjectProps, pathOf, TABLE, TaskLink, When } from "./common.tsx";
import { Paged } from "./paged.tsx";

export function LogEntries({ project, filter }: ProjectProps & { filter: Record<string, string> }): ReactNode {
  const query = Object.fromEntries(Object.entries(filter).filter(([, value]) => value !== ""));
  return (
    <Paged key={JSON.stringify(query)} path={pathOf(project, "/log")} query={query} schema={LogPage}>
      {({ entries }) => (
        <table aria-label="Audit log" className={TABLE}>
          <tbody>
            {entries.map(({ seq, at, by, text, taskId }) => (
              <tr key={seq}>
                <td className="w-px">
                  <When time={at} />
                </td>
                <td className="w-px whitespace-nowrap text-muted max-sm:hidden">{nameOf(by)}</td>
                <td>
                  <Sentence>{text}</Sentence>
                </td>
                <td className="w-px text-muted">
                  <TaskLink id={taskId} />
                </td>
              </tr>
            ))}
            {entries.length === 0 && (
              <tr>
                <td className="text-muted">Nothing matches these filters.</td>
              </tr>
            )}
          </tbody>
        </table>
      )}
    </Paged>
  );
}

export function AuditLog({ project }: ProjectProps): ReactNode {
  const [filter, setFilter] = useState<Record<string, string>>({});
  const parts = [...project.items, ...project.documents, ...project.schedules];
  const named = (words: string[]): [string, string][] => words.map((word) => [word, nameOf(word)]);
  const choices: Record<string, [string, string][]> = {
    by: named(Actor.options),
    topic: named(LogTopic.options),
    about: parts.map(({ id, title }) => [id, `${id}: ${title}`]),
  };
  return (
    <>
      <div className="flex max-w-2xl gap-2.5">
        {Object.entries(choices).map(([name, options]) => (
          <SelectField
            key={name}
            label={capitalize(name)}
            options={[["", "Any"], ...options]}
            onChange={({ target }) => setFilter({ ...filter, [name]: target.value })}
          />
        ))}
      </div>
      <LogEntries project={project} filter={filter} />
    </>
  );
}
