/** Where to go after signing in. Anything that would leave this origin leads to the start page instead. */
export function destinationOf(address: string): string {
  const { origin, searchParams } = new URL(address);
  const target = `${origin}${searchParams.get("next") ?? "/"}`;
  return target.startsWith(`${origin}/`) ? target : `${origin}/`;
}

/** The token in a sign-in link or its fragment. A `+` in it stays a `+`, as it would not in a query. */
export function tokenIn(link: string): string | null {
  const token = /#token=(.+)$/.exec(link.trim())?.[1];
  if (token === undefined) return null;
  try {
    return decodeURIComponent(token);
  } catch {
    return token;
  }
}
