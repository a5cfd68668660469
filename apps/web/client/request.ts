const LOGIN_PATH = "/login";
/** On these pages a 401 is the answer to their own form. */
const DOORS = [LOGIN_PATH, "/join"];

let isSigningOut = false;

/** A poll that is refused meanwhile must not leave the page first, or `forget` would never run. */
export async function signOut(forget: () => void): Promise<void> {
  isSigningOut = true;
  await callRest("POST", "/logout").catch((error: unknown) => {
    isSigningOut = false;
    throw error;
  });
  forget();
  location.replace(LOGIN_PATH);
}

function leaveForLogin(): void {
  if (isSigningOut) return;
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
  if (response.status === 401 && !DOORS.includes(location.pathname)) leaveForLogin();
  throw new Error(await refusalOf(response));
}

/** `path` is what follows `/api`. */
export async function callRest(
  method: "GET" | "POST" | "PATCH" | "DELETE",
  path: string,
  body?: object,
): Promise<unknown> {
  const sent = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await request(`/api${path}`, { method, ...sent })).json();
}
