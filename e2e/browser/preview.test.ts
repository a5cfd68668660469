import { assetPath } from "@proofloop/engine/assets";
import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { needs } from "@proofloop/engine/testing/needs.ts";
import { expect, test } from "vitest";
import { bash, calls, edit, submitWork } from "../support/agents.ts";
import { askPreview } from "../support/preview.ts";
import { gate, useStage } from "../support/stage.ts";
import { audit, button, expectText, field } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit, stranger, tolerate } = useBrowser();

const APP = {
  ".gitignore": "node_modules\n.vite\n",
  "index.html": `<!doctype html><html lang="en"><title>App</title><main aria-label="App"><h1></h1><input aria-label="Draft"></main><script type="module" src="/main.js"></script>`,
  "main.js": `document.querySelector("h1").textContent = "First";\nimport.meta.hot.accept();\n`,
  "vite.config.mjs": `const echo = (request, response) => response.setHeader("set-cookie", "own=1; Domain=localhost; SameSite=Lax").setHeader("x-frame-options", "DENY").setHeader("content-type", "text/plain").end("cookies=" + request.headers.cookie + "!");
export default { plugins: [{ name: "echo", configureServer: (server) => void server.middlewares.use("/echo", echo) }] };\n`,
};

const statusOf = async (url, headers) => (await askPreview(url, headers)).status;

test("a server in the sandbox appears with hot reload, on its own origin, for its owner alone", async (context) => {
  needs(context, "Linux", process.platform === "linux");
  tolerate(/Off the origin: http:\/\/p\d+-\w+\.localhost|status of (40[34]|502)|ERR_CONNECTION|WebSocket/);
  const [seen, done] = [gate(), gate()];
  const executor = [
    calls(bash(`NO_COLOR=1 node ${assetPath("node_modules/vite/bin/vite.js")} --host 127.0.0.1`, { background: true })),
    () => seen.opened.then(() => calls(edit("main.js", "First", "Second"))),
    () => done.opened.then(() => submitWork()),
  ];
  const { product } = stage;
  const { id } = await stage.play(
    { executor },
    { workflow: "quick", checks: [], review: false, repo: temporaryRepository(APP) },
  );
  const page = await visit(product, `/tasks/${id}`);
  await button(page, "Preview, running").click();
  const frame = page.frameLocator("iframe");
  await expectText(frame.locator("h1"), "First");
  await field(frame, "Draft").fill("kept through the reload");
  seen.open();
  await expectText(frame.locator("h1"), "Second");
  expect(await field(frame, "Draft").inputValue()).toBe("kept through the reload");
  await audit(page, "preview");

  await field(page, "Path").fill("echo");
  await button(page, "Load the page again").click();
  await expectText(frame.locator("body"), "cookies=undefined!");
  await button(page, "Load the page again").click();
  await expectText(frame.locator("body"), "cookies=own=1!");

  const link = new URL(await page.locator("iframe").getAttribute("src"));
  const other = await stranger(link.origin);
  await other.goto(link.origin);
  await expectText(other.locator("body"), "This preview is for its task's owner");
  const pass = (await page.context().cookies()).find(({ name }) => name.endsWith("preview"));
  const cookie = `${pass.name}=${pass.value}`;
  const { ports } = await product.call(`GET /agent/task/${id}/live`);
  const { url: toIde } = await product.call(`POST /agent/task/${id}/preview/link`, { port: Number(link.port) });
  await other.goto(toIde);
  await expectText(other.locator("body"), `Nothing listens on port ${link.port} in the sandbox`);
  expect([
    ports.length,
    await statusOf(link.origin, { cookie }),
    await statusOf(new URL(toIde).origin, { cookie }),
  ]).toEqual([1, 200, 403]);

  done.open();
  await expectText(page.getByRole("main"), "No server is running");
  expect(await statusOf(link.origin, { cookie })).toBe(502);
});
