import {
  type Pairing,
  PairingCode,
  type TelegramChange,
  TelegramStatus,
  type Verbosity,
} from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { textOf } from "../client/form-values.ts";
import { formatTime } from "../client/format.ts";
import { send, useRest } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { Form, TextField } from "../ui/field.tsx";
import { Row, Rows, Section, ShownOnce } from "../ui/section.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { ErrorNote } from "../ui/state.tsx";

const LEVELS: Record<Verbosity, { label: string; hint: string }> = {
  quiet: { label: "Quiet", hint: "Decisions, errors and reports." },
  normal: { label: "Normal", hint: "Decisions, errors, reports and changes of state." },
  edits: { label: "Edits", hint: "File edits too, each with a preview." },
  all: { label: "All", hint: "Every tool call too." },
};

function Paired({ pairing: { account, chats, verbosity, repo } }: { pairing: Pairing }): ReactNode {
  const change = useMutation({ mutationFn: (body: TelegramChange) => send("PATCH", "/telegram", body) });
  const unpair = useMutation({ mutationFn: () => send("DELETE", "/telegram") });
  return (
    <>
      <Rows>
        <Row icon={<Send />} name={account} detail={chats.map(({ title }) => title).join(", ")}>
          <Button look="quiet" busy={unpair.isPending} onClick={() => unpair.mutate()}>
            Unpair
          </Button>
        </Row>
      </Rows>
      <div className="flex flex-wrap items-center gap-3">
        <Segmented
          aria-label="Verbosity"
          name="verbosity"
          choices={LEVELS}
          value={verbosity}
          onChange={(level) => change.mutate({ verbosity: level })}
        />
        <p className="text-muted">{LEVELS[verbosity].hint}</p>
      </div>
      <Form
        key={repo}
        className="flex items-end gap-2"
        onSend={(form) => change.mutate({ repo: textOf(form, "repo") ?? null })}
      >
        <TextField
          label="A message starts a task on"
          name="repo"
          placeholder="An empty workspace"
          defaultValue={repo ?? ""}
        />
        <Button type="submit" className="h-8" aria-label="Save the repository for Telegram">
          Save
        </Button>
      </Form>
      <ErrorNote error={change.error ?? unpair.error} />
    </>
  );
}

function Unpaired({ username }: { username: string | null }): ReactNode {
  const issue = useMutation({ mutationFn: async () => PairingCode.parse(await send("POST", "/telegram/code")) });
  const { data } = issue;
  return (
    <>
      {data && (
        <ShownOnce label="Copy the pairing command" secret={`/start ${data.code}`}>
          Send this to{" "}
          <a href={data.link ?? undefined} target="_blank" rel="noreferrer" className="link">
            {username ? `@${username}` : "the bot"}
          </a>{" "}
          by {formatTime(data.expiresAt)}. Whoever sends it first acts as you.
        </ShownOnce>
      )}
      <Button className="self-start" busy={issue.isPending} onClick={() => issue.mutate()}>
        {data ? "Make another code" : "Pair an account"}
      </Button>
      <ErrorNote error={issue.error} />
    </>
  );
}

export function Telegram(): ReactNode {
  const { data, error } = useRest("/telegram", TelegramStatus);
  const trouble = data?.bot?.trouble;
  return (
    <Section title="Telegram" about="Start tasks, hear of them and decide from your phone.">
      {data?.pairing ? <Paired pairing={data.pairing} /> : data?.bot && <Unpaired username={data.bot.username} />}
      {data?.bot === null && (
        <p className="text-muted">
          This server runs no bot. Its operator can make one with @BotFather, and set{" "}
          <code className="text-xs">PROOFLOOP_TELEGRAM_TOKEN</code>.
        </p>
      )}
      <ErrorNote error={trouble ? { message: trouble } : error} />
    </Section>
  );
}
