import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { delimiter, dirname } from "node:path";
import { rootCertificates } from "node:tls";
import { promisify } from "node:util";
import { type HostRule, targetOf } from "../../policy/hosts.ts";
import { Problem } from "../../protocol/index.ts";
import { onWebPorts } from "./hosts.ts";
import { readMirrorFiles } from "./mirror-files.ts";
import type { Upstream } from "./upstream.ts";

const NPM_INPUT = /^(PATH|HOME|npm_config_((@.+:)?registry|ca|cafile|userconfig|globalconfig|(https_|no)?proxy))$/i;
const MIRROR_VARIABLE =
  /^(PIP_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|(EXTRA_)?INDEX_URL)|GO(NO)?(PROXY|SUMDB)|GOPRIVATE|COREPACK_NPM_REGISTRY|YARN_(REGISTRY|NPM_REGISTRY_SERVER)|CARGO_REGISTRIES_\w+_INDEX)$/;
const CERTIFICATE_VARIABLES = [
  "SSL_CERT_FILE",
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "PIP_CERT",
  "GIT_SSL_CAINFO",
  "CARGO_HTTP_CAINFO",
  "npm_config_cafile",
];
const SYSTEM_CERTIFICATES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
];
const URLS = /https?:\/\/[^\s,|]+/g;

/** How the worker's machine reaches packages. */
export interface NetworkSettings {
  /** Variables that point package managers at the mirrors, without credentials. */
  mirrorVariables: Record<string, string>;
  mirrors: HostRule[];
  /** The registry that npm has when nothing is set. Lock files name it even where there is a mirror. */
  npmDefault: HostRule[];
  /** Every authority that the machine trusts, as PEM, and the variables that should name a file of them. */
  certificates: string;
  certificateVariables: string[];
  upstream: Upstream;
}

type Settings = Record<string, string>;

/**
 * Only npm knows all the places of its settings. Without npm there are none.
 *
 * Its JSON leaves out a registry whose URL holds a password, and a private package would then be sought in the public
 * registry. The plain listing shows that URL with the password masked. Its long form begins with npm's defaults, as
 * comments where they are overridden, and the registry among those is given as `defaultRegistry`.
 */
async function askNpm(input: NodeJS.ProcessEnv): Promise<Settings> {
  const args = ["config", "list", "--long", "--no-update-notifier", "--logs-max=0"];
  // A service's PATH may lack the npm that came with its Node.
  const PATH = [input.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter);
  const options = { cwd: "/", env: { ...input, PATH }, timeout: 60_000 };
  const { stdout } = await promisify(execFile)("npm", args, options).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return { stdout: "" };
    throw new Problem(
      "sandbox_unavailable",
      "npm could not tell its registry. Make `npm config list` work, and restart.",
    );
  });
  const rows = [...stdout.matchAll(/^([^;\s]+) = (".*"|\[.*\]) *$/gm)];
  const settings = Object.fromEntries(rows.map(([, key, json = ""]) => [key, String(JSON.parse(json))]));
  return { ...settings, defaultRegistry: /^(?:; )?registry = "([^"]+)"/m.exec(stdout)?.[1] ?? "" };
}

const npmAnswers = new Map<string, Promise<Settings>>();

/** npm is slow to start, so a process asks it once. */
function npmSettings(env: NodeJS.ProcessEnv): Promise<Settings> {
  const input = Object.fromEntries(Object.entries(env).filter(([name]) => NPM_INPUT.test(name)));
  const key = JSON.stringify(input);
  const answer = npmAnswers.get(key) ?? askNpm(input);
  npmAnswers.set(key, answer);
  return answer;
}

function withoutCredentials(setting: string): string {
  return setting.replace(/(:\/\/)[^\s/]*@/g, "$1").replace(/\?[^\s,|]*/g, "");
}

function mirrorVariables(env: NodeJS.ProcessEnv, npm: Settings): Settings {
  const fromNpm = Object.entries(npm).filter(([key]) => /^(@.+:)?registry$/.test(key));
  const settings = [
    ["COREPACK_NPM_REGISTRY", npm.registry?.replace(/\/$/, "")],
    ["YARN_NPM_REGISTRY_SERVER", npm.registry],
    ...fromNpm.map(([key, value]) => [`npm_config_${key}`, value]),
    ...Object.entries(env).filter(([name]) => MIRROR_VARIABLE.test(name)),
  ];
  // A variable outranks a repository's own .npmrc, so the public registry goes without saying.
  const isPublic = (value: string): boolean => [value, `${value}/`].includes(npm.defaultRegistry ?? "");
  return Object.fromEntries(
    settings.flatMap(([name, value]) => (value && !isPublic(value) ? [[name, withoutCredentials(value)]] : [])),
  );
}

/** Only the certificates are taken, because such files can hold a private key too. */
async function gatherCertificates(env: NodeJS.ProcessEnv, npm: Settings): Promise<string> {
  const named = ["NODE_EXTRA_CA_CERTS", ...CERTIFICATE_VARIABLES].map((name) => env[name]);
  const files = new Set([...SYSTEM_CERTIFICATES, ...named, npm.cafile].flatMap((path) => path || []));
  const texts = await Promise.all([...files].map((path) => readFile(path, "utf8").catch(() => "")));
  const all = [...texts, npm.ca ?? "", ...rootCertificates].join("\n");
  const bodies = [...all.matchAll(/-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----/g)];
  return [...new Set(bodies.map(([, body = ""]) => body.replace(/\s/g, "")))]
    .map((body) => `-----BEGIN CERTIFICATE-----\n${body.replace(/.{1,64}/g, "$&\n")}-----END CERTIFICATE-----\n`)
    .join("");
}

function proxyUrl(name: string, setting: string | undefined): URL | null {
  if (!setting) return null;
  const text = setting.includes("://") ? setting : `http://${setting}`;
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new Problem(
    "sandbox_unavailable",
    `${name} is not an http: or https: URL. Correct it or unset it, and restart.`,
  );
}

function upstreamOf(env: NodeJS.ProcessEnv, npm: Settings): Upstream {
  return {
    http: proxyUrl("HTTP_PROXY", env.http_proxy || env.HTTP_PROXY || npm.proxy),
    https: proxyUrl("HTTPS_PROXY", env.https_proxy || env.HTTPS_PROXY || npm["https-proxy"] || npm.proxy),
    bypass: (env.no_proxy || env.NO_PROXY || npm.noproxy || "").toLowerCase().match(/[^\s,]+/g) ?? [],
  };
}

export async function readNetworkSettings(env: NodeJS.ProcessEnv): Promise<NetworkSettings> {
  const [npm, stored] = await Promise.all([npmSettings(env), readMirrorFiles(env)]);
  const variables = mirrorVariables({ ...stored, ...env }, npm);
  const urls = Object.values(variables).flatMap((value) => value.match(URLS) ?? []);
  return {
    mirrorVariables: variables,
    mirrors: urls.filter((url) => URL.canParse(url)).map((url) => targetOf(new URL(url))),
    npmDefault: npm.defaultRegistry ? onWebPorts(new URL(npm.defaultRegistry).hostname) : [],
    certificates: await gatherCertificates(env, npm),
    // Node's own variable slows the start of every Node process, so it is set only where the worker needs it too.
    certificateVariables: [...CERTIFICATE_VARIABLES, ...(env.NODE_EXTRA_CA_CERTS ? ["NODE_EXTRA_CA_CERTS"] : [])],
    upstream: upstreamOf(env, npm),
  };
}
