/** A header holds only ASCII, so any other name goes in the encoded form. */
function nameParameter(name: string): string {
  return /^[\w.-]+$/.test(name) ? `filename="${name}"` : `filename*=UTF-8''${encodeURIComponent(name)}`;
}

export function download(
  content: Buffer | string | ReadableStream,
  { type, name }: { type: string; name: string },
): Response {
  return new Response(Buffer.isBuffer(content) ? new Uint8Array(content) : content, {
    headers: { "content-type": type, "content-disposition": `attachment; ${nameParameter(name)}` },
  });
}
