import type { RequestListener } from "node:http";
import { Problem } from "@proofloop/engine/protocol";
import { refuse } from "./errors.ts";

function isDecodable(url: string): boolean {
  try {
    decodeURIComponent(url.replace(/\?.*/s, ""));
    return true;
  } catch {
    return false;
  }
}

/** Next decodes a path before any route sees it, and answers a bare 500 where it can't. */
export function refusingBadEscapes(handle: RequestListener): RequestListener {
  return (request, response) => {
    if (isDecodable(request.url ?? "")) return handle(request, response);
    const message = "The path is not percent-encoded UTF-8. Encode each id in it as encodeURIComponent does.";
    void refuse(response, new Problem("invalid_input", message));
  };
}
