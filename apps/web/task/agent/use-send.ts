import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { z } from "zod";
import { client, queryClient } from "../../client/api.ts";
import { useDraft } from "../../client/drafts.ts";
import { mentionedFiles } from "../../ui/prompt/mentions.ts";
import { type Prompt, requireSendable } from "../../ui/prompt/use-prompt.ts";
import { pathsOf } from "../editor/use-paths.ts";
import { readSaid } from "../log/read-said.ts";
import type { RunView } from "../log/run-view.ts";
import type { Said } from "../log/said.ts";

/** A message that was sent when the log stood at `seq`, and is not yet known to have arrived. */
const Attempt = z.object({ text: z.string(), images: z.number(), seq: z.number() });
type Attempt = z.infer<typeof Attempt>;

function hasArrived(attempt: Attempt, said: readonly Said[]): boolean {
  return said.some(({ seq, text }) => seq > attempt.seq && text === attempt.text);
}

/**
 * An answer can be lost after its message has arrived. So the draft stays until the message is known to be in the log,
 * and sending it again, from any tab and after any reload, first looks there.
 */
export function useSend({ state, said }: RunView, prompt: Prompt): UseMutationResult<void, Error, { later: boolean }> {
  const { id } = state;
  const [attempt, changeAttempt] = useDraft(`draft:${id}:attempt`, Attempt);
  const settle = (arrived: Attempt): void =>
    changeAttempt((now) => {
      if (now?.seq !== arrived.seq || now.text !== arrived.text) return now;
      prompt.clear(arrived);
      return null;
    });

  const send = useMutation({
    async mutationFn({ later }: { later: boolean }) {
      if (attempt && hasArrived(attempt, await readSaid(id, attempt.seq))) return settle(attempt);
      requireSendable(prompt);
      const { text, images } = prompt;
      const paths = pathsOf(state);
      const files = await mentionedFiles(text, async () =>
        typeof paths === "string" ? [] : queryClient.fetchQuery(paths),
      );
      const next = { text, images: images.length, seq: state.seq };
      changeAttempt(() => next);
      await client.message.mutate({
        id,
        text,
        later,
        waitingId: state.wait?.id,
        ...(files.length > 0 && { files }),
        ...(images.length > 0 && { images }),
      });
      settle(next);
    },
  });

  const isShown = attempt !== null && hasArrived(attempt, said);
  const onShown = useEffectEvent(() => {
    if (attempt) settle(attempt);
    // Whatever became of the answer no longer matters.
    send.reset();
  });
  useEffect(() => {
    if (isShown) onShown();
  }, [isShown]);
  return send;
}
