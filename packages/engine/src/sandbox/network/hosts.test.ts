import { expect, test } from "vitest";
import { isPublicAddress, parseHosts } from "../../policy/hosts.ts";
import { admit, BUILT_IN } from "./hosts.ts";

test("hosts are read as people write them", () => {
  expect(parseHosts([" Mirror.Example. ", "", "example.test:80", "[::1]:8080", "bücher.example"], "the list")).toEqual([
    { host: "mirror.example", port: null },
    { host: "example.test", port: 80 },
    { host: "::1", port: 8080 },
    { host: "xn--bcher-kva.example", port: null },
  ]);
});

test.each(["https://example.test", "*.example.test", "example.test/path", "a b", "example.test:99999"])(
  "%s is refused as a host, with the setting named",
  (entry) => expect(() => parseHosts([entry], "the list")).toThrow(`"${entry}" in the list is not a host`),
);

test.each([
  ["github.com", 443, true],
  ["github.com", 22, false],
  ["github.com.example", 443, false],
])("the built-in list on %s:%i says %s", async (host, port, allowed) => {
  expect("addresses" in (await admit({ trusted: BUILT_IN, requested: [] }, { host, port }))).toBe(allowed);
});

test("loopback, private and link-local addresses are not public, in either family", () => {
  const inner = ["127.0.0.2", "0.0.0.0", "10.1.2.3", "172.20.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"];
  const inner6 = ["::1", "::", "::ffff:127.0.0.1", "::ffff:a01:203", "fd12::1", "fe80::1"];
  const outer = ["198.51.100.7", "2001:db8::1"];
  expect([...inner, ...inner6, ...outer].filter(isPublicAddress)).toEqual(outer);
});
