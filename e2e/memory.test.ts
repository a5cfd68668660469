import { expect, test } from "vitest";
import { call, calls, heardIn, KEY } from "./support/agents.ts";
import { useStage } from "./support/stage.ts";
import { FIX } from "./support/sum.ts";

const stage = useStage();
const QUICK = { workflow: "quick", checks: [] };
const notesOn = async (repo) => (await stage.product.call(`GET /memory?${new URLSearchParams({ repo })}`)).notes;

test("a task that completes leaves notes, and the next starts with them as the person has left them", async () => {
  const { product } = stage;
  const work = call("submit_work", { summary: "Made it add.", claims: [], learned: ["Tests are slow.", "Use tabs."] });
  const { id, repo } = await stage.play({ executor: [calls(FIX), calls(work)] }, QUICK);
  const { result } = await product.settled(id);
  const notes = await notesOn(repo);
  expect(notes).toMatchObject([
    { kind: "fact", text: "Use tabs.", taskId: id, repo },
    { kind: "fact", text: "Tests are slow." },
    { kind: "change", text: `"Make sum add" changed sum.js, on the branch ${result.branch}.` },
  ]);

  const edited = await product.call(`PATCH /memory/${notes[0].id}`, { text: "Use {{ two }} spaces." });
  expect(edited).toMatchObject({ kind: "own", taskId: null });
  await product.call(`DELETE /memory/${notes[1].id}`);
  const next = await stage.play({}, { ...QUICK, repo: `file://${repo}` });
  await product.settled(next.id);
  const heard = heardIn(next.requests("executor")[0]);
  for (const told of ["Use {{ two }} spaces.", notes[2].text, "Made it add."]) expect(heard).toContain(told);
  expect(heard).not.toMatch(/Use tabs|Tests are slow/);

  await product.call(`DELETE /agent/task/${id}`);
  expect(await notesOn(repo)).toMatchObject([{ id: edited.id }]);
});

test("a note holds no key, bad ones are refused with the cause, and a full repository says so", async () => {
  const add = (text, repo = "acme/app") => stage.product.call("POST /memory", { repo, text });
  const saying = (httpStatus, message) => ({ httpStatus, error: { message: expect.stringMatching(message) } });
  expect(
    await add(` Use ${KEY}\0at ${stage.product.loginUrl.split("/").at(-1)}\ud800. `, "git@github.com:Acme/app.git"),
  ).toMatchObject({
    httpStatus: 201,
    repo: "acme/app",
    text: "Use [key removed] at login#token=[key removed] .",
  });
  expect(await add("\0 ")).toMatchObject(saying(400, /text.*blank/));
  expect(await add("x".repeat(501))).toMatchObject(saying(400, /text.*500/));
  expect(await add("x", "./app")).toMatchObject(saying(400, /relative path/));
  expect(await stage.product.call("DELETE /memory/none%00such")).toMatchObject(saying(404, /no note/));

  for (let count = 2; count <= 50; count++) await add(`Note ${count}`);
  expect(await add("One more")).toMatchObject(saying(409, /50 notes.*Delete one/));
  const { nextCursor } = await stage.product.call("GET /memory?repo=acme/app&limit=48");
  expect(await stage.product.call(`GET /memory?repo=acme/app&cursor=${nextCursor}`)).toMatchObject({
    notes: [{ text: "Note 2" }, {}],
    nextCursor: null,
  });
});
