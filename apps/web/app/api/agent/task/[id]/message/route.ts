import { Message } from "@proofloop/engine/protocol";
import { answerRoute } from "../../../../../../server/rest.ts";

export const POST = answerRoute(Message, (engine) => engine.message);
