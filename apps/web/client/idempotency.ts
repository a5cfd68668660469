import { useRef } from "react";
import { randomId } from "./random-id.ts";

/** Sending the same request again, after an answer that was lost, must not start a second task. */
export function useIdempotencyKey(): (body: object) => string {
  const attempt = useRef({ request: "", key: "" });
  return (body) => {
    const request = JSON.stringify(body);
    if (attempt.current.request !== request) attempt.current = { request, key: randomId() };
    return attempt.current.key;
  };
}
