const OPENCODE_CONFIG = {
  provider: {
    proofloop: {
      npm: "@ai-sdk/anthropic",
      options: { baseURL: "{{url}}/v1", apiKey: "{{key}}" },
      models: { "{{model}}": { modalities: { input: ["text", "image"], output: ["text"] } } },
    },
  },
  enabled_providers: ["proofloop"],
  model: "proofloop/{{model}}",
  // It asks, so that the guard can judge.
  permission: { bash: "ask", edit: "ask", question: "deny", webfetch: "deny" },
  experimental: { continue_loop_on_deny: true },
  agent: { title: { disable: true } },
  snapshot: false,
  share: "disabled",
};

/** The executors whose name is enough to declare them. */
export const PRESETS = new Map<string, { env?: Record<string, string> } & Record<string, unknown>>([
  ["claude-code", { protocol: "claude-code", command: "claude" }],
  [
    "opencode",
    {
      protocol: "acp",
      command: "opencode",
      args: ["acp"],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(OPENCODE_CONFIG),
        // The repository's own would start its plugins and servers unasked, and could lift the questions.
        OPENCODE_DISABLE_PROJECT_CONFIG: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_PURE: "1",
      },
    },
  ],
]);
