import { fileURLToPath } from "node:url";

/** @param {boolean} isDevelopment */
function contentSecurityPolicy(isDevelopment) {
  return [
    "default-src 'self'",
    // Next starts a static page from inline scripts, and a nonce would need a render on every request.
    `script-src 'self' 'unsafe-inline'${isDevelopment ? " 'unsafe-eval'" : ""}`,
    // Monaco and xterm write their themes into style elements. Monaco's workers start from blobs.
    "style-src 'self' 'unsafe-inline'",
    "worker-src 'self' blob:",
    "img-src 'self' data:",
    "font-src 'self' data:",
    // Previews. This is fixed at the build, before their domain is known.
    "frame-src http://*.localhost:* https:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/**
 * @param {string} phase
 * @returns {import("next").NextConfig}
 */
export default function config(phase) {
  const headers = {
    "Content-Security-Policy": contentSecurityPolicy(phase === "phase-development-server"),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
  };
  return {
    // Compression would hold back the pieces of a stream.
    compress: false,
    poweredByHeader: false,
    devIndicators: false,
    images: { unoptimized: true },
    typescript: { ignoreBuildErrors: true },
    turbopack: { root: fileURLToPath(new URL("../..", import.meta.url)) },
    experimental: { preloadEntriesOnStart: false },
    headers: async () => [
      { source: "/:path*", headers: Object.entries(headers).map(([key, value]) => ({ key, value })) },
      // These names hold a hash. Monaco restarts its worker from the cache, so a diff opens while the server is away.
      {
        source: "/vs/:file(.*-[\\w-]{8}\\.js)",
        headers: [{ key: "Cache-Control", value: "public, max-age=31536000, immutable" }],
      },
    ],
  };
}
