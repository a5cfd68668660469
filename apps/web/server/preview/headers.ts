import type { IncomingHttpHeaders } from "node:http";

export const PASS_COOKIE = "__Host-proofloop-preview";
/** In the IDE's frame every cookie is a third party's, and a browser keeps only such as these. */
export const IN_A_FRAME = "Secure; SameSite=None; Partitioned";

const cookiesOf = ({ cookie = "" }: IncomingHttpHeaders): string[] =>
  cookie.split(";").flatMap((each) => each.trim() || []);

export function passIn(headers: IncomingHttpHeaders): string {
  return (
    cookiesOf(headers)
      .find((each) => each.startsWith(`${PASS_COOKIE}=`))
      ?.slice(PASS_COOKIE.length + 1) ?? ""
  );
}

/** As if the browser were in the sandbox, since development servers refuse other hosts. No cookie of Proofloop's goes in. */
export function toServer(headers: IncomingHttpHeaders, port: number): IncomingHttpHeaders {
  const { host, cookie: _cookie, "x-forwarded-host": _forwarded, ...rest } = headers;
  const inside = `localhost:${port}`;
  const cookie = cookiesOf(headers)
    .filter((each) => !/^(__Host-|__Secure-)?proofloop-/.test(each))
    .join("; ");
  const own = ["origin", "referer"].flatMap((name) => {
    const [, from, path] = /^https?:\/\/([^/]+)(.*)$/.exec(String(headers[name])) ?? [];
    return from === host ? [[name, `http://${inside}${path}`]] : [];
  });
  return { ...rest, ...Object.fromEntries(own), host: inside, ...(cookie && { cookie }) };
}

/** The page may be framed, its redirects stay in the preview, and its cookies stay on its own name. */
export function toBrowser(headers: IncomingHttpHeaders, port: number): IncomingHttpHeaders {
  const {
    "x-frame-options": _framing,
    "clear-site-data": _clearing,
    location,
    "set-cookie": cookies = [],
    ...rest
  } = headers;
  const policy = headers["content-security-policy"];
  const inside = new RegExp(`^http://(localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?\\]):${port}(/+|$)`);
  return {
    ...rest,
    ...(location && { location: location.replace(inside, "/") }),
    ...(policy && { "content-security-policy": String(policy).replace(/frame-ancestors[^;,]*;?/gi, "") }),
    "set-cookie": cookies
      .filter((each) => !each.startsWith(PASS_COOKIE))
      .map((each) => `${each.replace(/;\s*(domain|samesite|secure|partitioned)\b[^;]*/gi, "")}; ${IN_A_FRAME}`),
  };
}
