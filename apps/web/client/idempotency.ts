import { useRef } from "react";

/** `crypto.randomUUID` is absent from a page that is served over plain HTTP. */
function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Sending the same request again, after an answer that was lost, must not start a second task. */
export function useIdempotencyKey(): (body: object) => string {
  const attempt = useRef({ request: "", key: "" });
  return (body) => {
    const request = JSON.stringify(body);
    if (attempt.current.request !== request) attempt.current = { request, key: newIdempotencyKey() };
    return attempt.current.key;
  };
}
