import type { Notice } from "@proofloop/engine";
import type { Engine } from "@proofloop/engine/api";
import type { OpenWait, User } from "@proofloop/engine/protocol";
import { z } from "zod";

const Verb = z.enum(["approve", "reject", "cancel"]);
/** At most 60 of the 64 bytes that a button may carry. */
const Press = z.tuple([Verb, z.uuid(), z.string().max(15)]);

const DONE = { approve: "Approved.", reject: "Rejected.", cancel: "Cancelled." };

/** Each names the wait that it answers, so one that is pressed twice or late is refused by the engine. */
export function buttonsFor(taskId: string, { id, kind }: OpenWait): Notice["buttons"] {
  const button = (text: string, verb: z.infer<typeof Verb>): Notice["buttons"][number] => ({
    text,
    data: `${verb}:${taskId}:${id}`,
  });
  return kind === "question" || kind === "key"
    ? [button("Cancel the task", "cancel")]
    : [button("Approve", "approve"), button("Reject", "reject")];
}

/** Gives the word for whoever pressed it. */
export async function press(engine: Engine, user: User, data: string): Promise<string> {
  const [verb, id, waitingId] = Press.safeParse(data.split(":")).data ?? [];
  if (!verb || !id) return "That button is not one of Proofloop's.";
  await engine[verb](user, id, { waitingId });
  return DONE[verb];
}
