import { Resumption } from "@proofloop/engine/protocol";
import { answerRoute } from "../../../../../../server/rest.ts";

export const POST = answerRoute(Resumption, (engine) => engine.resume);
