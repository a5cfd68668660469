const engine = (...folders) => `^packages/engine/src/(${folders.join("|")})/`;
const library = (...names) => `node_modules/(${names.join("|")})/`;

const TESTS = ["\\.test\\.ts$", "/testing/", "/testing\\.ts$", "/test-agent\\.ts$"];
const ADAPTERS = ["store", "queue", "sandbox"];

/** Source in `from` may import only what `allowed` matches. */
function layer(name, from, allowed, comment) {
  return { name, comment, severity: "error", from: { path: from, pathNot: TESTS }, to: { pathNot: allowed } };
}

module.exports = {
  forbidden: [
    layer("protocol", engine("protocol"), [engine("protocol"), library("zod")], "protocol imports only Zod."),
    layer(
      "core",
      engine("core"),
      [engine("core", "protocol"), library("@marcbachmann/cel-js")],
      "core does no I/O and runs in the browser too. It imports only protocol and CEL.",
    ),
    layer(
      "ports",
      engine("ports"),
      [engine("ports", "protocol"), "^stream$"],
      "A port imports only protocol, other ports and the type of a stream.",
    ),
    {
      name: "adapters-behind-ports",
      comment: "The store, the queue and the sandbox are reached through ports/. apps/worker wires them in.",
      severity: "error",
      from: { path: "^packages/engine/src/([^/]+)/", pathNot: TESTS },
      to: { path: engine(...ADAPTERS), pathNot: "^packages/engine/src/$1/" },
    },
    {
      name: "adapters-know-no-runtime",
      comment: "An adapter implements a port, and knows nothing of what calls it.",
      severity: "error",
      from: { path: engine(...ADAPTERS, "models", "workspace"), pathNot: TESTS },
      to: { path: engine("runtime", "commands", "actions", "tools", "proof") },
    },
    {
      name: "next-sees-protocol-and-core",
      comment: "Pages and routes take values from protocol and core only. They get the engine through server/host.ts.",
      severity: "error",
      from: { path: "^apps/web/", pathNot: ["^apps/web/server/((serve|pages)\\.ts$|auth/)", ...TESTS] },
      to: {
        path: ["^packages/", "^apps/(worker|cli)/"],
        pathNot: [engine("protocol", "core"), "^packages/engine/src/engine\\.ts$"],
      },
    },
    {
      name: "engine-knows-no-door",
      severity: "error",
      from: { path: "^packages/" },
      to: { path: "^(apps|e2e)/" },
    },
    {
      name: "no-test-code-in-the-product",
      severity: "error",
      from: { path: "^(apps|packages)/", pathNot: TESTS },
      to: { path: [...TESTS, library("vitest")] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: ["/\\.next/", "/public/", "/generated/"] },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
