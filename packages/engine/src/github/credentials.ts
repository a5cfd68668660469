/** Git over HTTPS takes a token as the password of a Basic header. */
export function basicCredentials(token: string): string {
  return Buffer.from(`x-access-token:${token}`).toString("base64");
}

/** Every form in which a token is sent, and so might be quoted back. */
export function formsOf(token: string): string[] {
  return [basicCredentials(token), token];
}
