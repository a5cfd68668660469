import type { SeenRequest } from "@proofloop/engine/testing/models/index.ts";
import { call, calls, type Turn } from "./agents.ts";

const CART = `<!doctype html><title>Cart</title><link rel="stylesheet" href="style.css">
<h1>Your cart</h1><p>2 mugs, 18 euros</p>
<form onsubmit="event.preventDefault(); said.textContent = 'Thanks, ' + who.value">
<label>Name <input id="who" value="Guest"></label></form>
<p><button onclick="said.textContent = confirm('Sure?') && 'Paid'">Pay now</button></p>
<div class="veil"></div><p id="said"></p>
<script>console.error("An old complaint")</script>
`;

export const VEIL = ".veil { position: fixed; inset: 120px 0 0; background: #c33; }\n";

/** A small web application, in which a red box lies over the button that pays. */
export const SHOP = {
  "server.js": `const { readFile } = require("node:fs");
require("node:http").createServer(({ url }, response) =>
  readFile("public" + (url === "/" ? "/cart.html" : url), (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes)),
).listen(3000);\n`,
  "public/cart.html": CART,
  "public/about.html": "<!doctype html><title>About</title><h1>We sell mugs</h1>\n",
  "public/style.css": `body { font: 20px sans-serif; margin: 40px; }\n${VEIL}`,
  ".proofloop/config.yaml": "preview:\n  command: node server.js\n  pages: /\n",
};

/** The result of the agent's last call. */
export function lastResult({ messages }: SeenRequest): string {
  return messages.findLast(({ role }) => role === "tool")?.text ?? "";
}

/** Acts on an element by the number that it has in the page which the agent has just been shown. */
export function onElement(element: string, input: object): Turn {
  return (request) => {
    const line = lastResult(request)
      .split("\n")
      .find((each) => each.includes(element));
    return calls(call("browser", { ...input, ref: Number(/\[(\d+)\]/.exec(line ?? "")?.[1]) }));
  };
}
