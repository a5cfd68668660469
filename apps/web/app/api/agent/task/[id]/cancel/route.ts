import { Answer } from "@proofloop/engine/protocol";
import { answerRoute } from "../../../../../../server/rest.ts";

export const POST = answerRoute(Answer, (engine) => engine.cancel);
