import { Rejection } from "@proofloop/engine/protocol";
import { answerRoute } from "../../../../../../server/rest.ts";

export const POST = answerRoute(Rejection, (engine) => engine.reject);
