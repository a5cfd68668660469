import { isListening, type Swarm } from "@proofloop/engine/core";
import { AgentAnswer, ENGINE, MAX_MAIL_CHARACTERS, PERSON } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { callRest } from "../../client/request.ts";
import { IconButton } from "../../ui/button.tsx";
import { Form } from "../../ui/field.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { ErrorNote, Spinner } from "../../ui/state.tsx";

/** An agent at work answers in the log, so the request does not wait for that. For any other, the engine answers. */
export function AskAgent({ taskId, swarm, agent }: { taskId: string; swarm: Swarm; agent: string }): ReactNode {
  const [text, setText] = useState("");
  const ask = useMutation({
    async mutationFn(question: string) {
      const mailBefore = swarm.mail.length;
      const path = `/agent/task/${taskId}/agents/${encodeURIComponent(agent)}/query`;
      const answer = AgentAnswer.parse(await callRest("POST", path, { text: question, seconds: 0 }));
      setText((now) => (now === question ? "" : now));
      return { ...answer, mailBefore };
    },
  });
  const isAtWork = isListening(swarm.lanes.get(agent));
  // The engine's answer comes either way, and is only noise where the agent has the question.
  const isHeard =
    isAtWork || swarm.mail.slice(ask.data?.mailBefore).some(({ from, to }) => from === PERSON && to === agent);
  const canSend = text.trim() !== "" && !ask.isPending;
  return (
    <Form className="shrink-0 space-y-1.5 px-3 pb-3" onSend={() => canSend && ask.mutate(text)}>
      <ErrorNote error={ask.error} />
      {ask.data?.from === ENGINE && !isHeard && (
        <div role="status" className="flex gap-2 rounded-lg border py-1.5 pr-1 pl-3">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach */}
          <p tabIndex={0} className="max-h-28 flex-1 overflow-y-auto py-0.5 text-muted">
            <Sentence>{ask.data.text}</Sentence>
          </p>
          <IconButton label="Dismiss the answer" onClick={ask.reset}>
            <X />
          </IconButton>
        </div>
      )}
      <div className="card flex items-center border-edge pr-1 transition-colors has-[input:focus]:border-running">
        <input
          aria-label={`Ask ${agent} a question`}
          placeholder={isAtWork ? `Ask ${agent} a question…` : `Ask ${agent}, whose record will answer…`}
          autoComplete="off"
          maxLength={MAX_MAIL_CHARACTERS}
          value={text}
          onChange={({ target }) => setText(target.value)}
          className="h-8 min-w-0 flex-1 px-3 outline-none"
        />
        <IconButton type="submit" label="Ask" className="enabled:bg-ink enabled:text-canvas" disabled={!canSend}>
          {ask.isPending ? <Spinner /> : <ArrowUp />}
        </IconButton>
      </div>
    </Form>
  );
}
