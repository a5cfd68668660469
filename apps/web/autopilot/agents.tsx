import { type AgentView, TelegramStatus } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { capitalize } from "../client/format.ts";
import { send, useRest } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { SelectField } from "../ui/field.tsx";
import { Badge, type Tone } from "../ui/state.tsx";
import { nameOf, type ProjectProps, pathOf, TaskLink, When } from "./common.tsx";
import { CriteriaFields, criteriaOf } from "./criteria-fields.tsx";
import { SpendingBar } from "./figures.tsx";
import { PauseButton } from "./part-actions.tsx";
import { LimitFields, limitOf, ModelField } from "./setting-fields.tsx";

const TONES: Record<AgentView["status"], Tone> = {
  idle: "neutral",
  working: "running",
  blocked: "waiting",
  stuck: "bad",
  paused: "neutral",
};

type AgentProps = ProjectProps & { agent: AgentView };

function AgentFields({ project: { settings }, agent }: AgentProps): ReactNode {
  const { model, daily, chat = "" } = settings.agents[agent.name] ?? {};
  const chats = useRest("/telegram", TelegramStatus).data?.pairing?.chats;
  return (
    <>
      <ModelField model={model} fallback={settings.model} />
      <LimitFields period="day" limit={daily} />
      {chats ? (
        <SelectField
          label="Telegram chat"
          name="chat"
          defaultValue={chat}
          options={[["", "Your usual chat"], ...chats.map(({ id, title }): [string, string] => [id, title])]}
        />
      ) : (
        <input type="hidden" name="chat" value={chat} />
      )}
      <CriteriaFields criteria={agent.pass} />
    </>
  );
}

function AgentCard({ project, agent }: AgentProps): ReactNode {
  const { name, status, work, lastHeartbeat, model, today } = agent;
  const { agents } = project.settings;
  const save = (form: FormData): Promise<unknown> => {
    const criteria = criteriaOf(form);
    // Left as they were, the usual ones must not become the project's own.
    const isKept = JSON.stringify(criteria) === JSON.stringify(agent.pass);
    const own = {
      pass: isKept ? agents[name]?.pass : criteria.length > 0 ? criteria : undefined,
      model: textOf(form, "model"),
      chat: textOf(form, "chat"),
      daily: limitOf(form, "day"),
    };
    return send("PATCH", pathOf(project), { agents: { ...agents, [name]: own } });
  };
  return (
    <section aria-label={`${nameOf(name)} agent`} className="card flex flex-col gap-2 p-3">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="font-medium">{nameOf(name)}</h2>
        <Badge tone={TONES[status]}>{capitalize(status)}</Badge>
        {work.map(({ about, taskId }) => (
          <TaskLink key={taskId} id={taskId}>
            {about}
          </TaskLink>
        ))}
      </div>
      <div className="text-xs text-muted">
        <p className="truncate">{model ?? "The default model"}</p>
        <p>
          {lastHeartbeat ? (
            <>
              Last heartbeat <When time={lastHeartbeat} />
            </>
          ) : (
            "No heartbeat yet"
          )}
        </p>
      </div>
      <SpendingBar label="Today" spending={today} />
      <div className="mt-auto flex flex-wrap gap-1.5">
        <PauseButton project={project} what={name} />
        <Confirm
          title={`The ${nameOf(name)} agent`}
          consequence="A new model or criterion holds from its next task on."
          fields={<AgentFields project={project} agent={agent} />}
          action="Save"
          look="primary"
          onConfirm={save}
        >
          <Button look="quiet">Set up</Button>
        </Confirm>
      </div>
    </section>
  );
}

export function Agents({ project }: ProjectProps): ReactNode {
  return (
    <div className="grid gap-2 sm:grid-cols-2 wide:grid-cols-4">
      {project.agents.map((agent) => (
        <AgentCard key={agent.name} project={project} agent={agent} />
      ))}
    </div>
  );
}
