/** `crypto.randomUUID` is absent from a page that is served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}
