import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../../testing/folders.ts";
import { readNetworkSettings } from "./settings.ts";

const pem = (label: string, body: string) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;

test("mirrors lose their credentials, and certificate files their keys", async () => {
  const HOME = temporaryFolder();
  writeFiles(HOME, {
    ".npmrc": `registry=https://npm.example/\n@corp:registry=https://me:secret@corp.example:8443/\ncafile=${HOME}/npm.pem`,
    ".config/pip/pip.conf":
      "[global]\nindex-url = https://outranked.example\nextra-index-url =\n  https://me:secret@a.example\n  https://b.example\n",
    ".config/go/env": "GOPRIVATE=corp.example/*\nGOAUTH=secret\n",
    "npm.pem": pem("CERTIFICATE", "bnBt").replaceAll("\n", "\r\n"),
    "both.pem": pem("PRIVATE KEY", "c2VjcmV0") + pem("CERTIFICATE", "Ym90aA=="),
  });
  const settings = await readNetworkSettings({
    HOME,
    PATH: process.env.PATH,
    PIP_INDEX_URL: "https://me:p@secret@pip.example/simple?token=secret",
    GOPROXY: "https://secret@go.example,http://spare.example|direct",
    NPM_TOKEN: "secret",
    SSL_CERT_FILE: join(HOME, "both.pem"),
  });
  expect(settings.mirrorVariables).toEqual({
    npm_config_registry: "https://npm.example/",
    "npm_config_@corp:registry": "https://corp.example:8443/",
    COREPACK_NPM_REGISTRY: "https://npm.example",
    YARN_NPM_REGISTRY_SERVER: "https://npm.example/",
    PIP_INDEX_URL: "https://pip.example/simple",
    PIP_EXTRA_INDEX_URL: "https://a.example https://b.example",
    GOPRIVATE: "corp.example/*",
    GOPROXY: "https://go.example,http://spare.example|direct",
  });
  expect(new Set(settings.mirrors.map(({ host, port }) => `${host}:${port}`))).toEqual(
    new Set([
      "npm.example:443",
      "corp.example:8443",
      "pip.example:443",
      "go.example:443",
      "spare.example:80",
      "a.example:443",
      "b.example:443",
    ]),
  );
  expect(settings.certificates).toContain(pem("CERTIFICATE", "bnBt"));
  expect(settings.certificates).toContain(pem("CERTIFICATE", "Ym90aA=="));
  expect(settings.certificates).not.toContain("PRIVATE");
});

test("npm's own registry is admitted with or without a mirror, and is never set as one", async () => {
  const env = { HOME: temporaryFolder(), PATH: process.env.PATH };
  const unset = [`--globalconfig=${join(env.HOME, "none")}`, "--no-update-notifier"];
  const own = String(execFileSync("npm", ["config", "get", "registry", ...unset], { env, cwd: env.HOME })).trim();
  const npmDefault = [80, 443].map((port) => ({ host: new URL(own).hostname, port }));
  const named = await readNetworkSettings({ ...env, npm_config_registry: own });
  expect([named.npmDefault, named.mirrorVariables]).toEqual([npmDefault, {}]);
  const mirrored = await readNetworkSettings({ ...env, npm_config_registry: "https://npm.example/" });
  expect(mirrored.npmDefault).toEqual(npmDefault);
});

test("a proxy setting that can't be used is named, without its value", async () => {
  const reading = readNetworkSettings({ PATH: temporaryFolder(), HTTPS_PROXY: "socks5://me:secret@proxy.example" });
  await expect(reading).rejects.toThrow(/^HTTPS_PROXY is not an http: or https: URL[^@]*$/);
});
