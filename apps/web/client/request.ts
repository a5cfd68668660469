const LOGIN_PATH = "/login";

function leaveForLogin(): void {
  const here = location.pathname + location.search;
  location.replace(here === "/" ? LOGIN_PATH : `${LOGIN_PATH}?next=${encodeURIComponent(here)}`);
}

async function refusalOf(response: Response): Promise<string> {
  const body: { error?: { message?: unknown } } | null = await response.json().catch(() => null);
  const message = body?.error?.message;
  return typeof message === "string" ? message : `The server answered with status ${response.status}. Try again.`;
}

/** `fetch` whose failures are sentences for a person, and which sends a signed-out browser to sign in. */
export async function request(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The server can't be reached. Check that Proofloop is running, then try again.");
  });
  if (response.ok) return response;
  if (response.status === 401 && location.pathname !== LOGIN_PATH) leaveForLogin();
  throw new Error(await refusalOf(response));
}
