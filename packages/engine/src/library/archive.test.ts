import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { MAX_SKILL_BYTES } from "../protocol/index.ts";
import { readArchive, writeArchive } from "./archive.ts";
import { packageOf } from "./package.ts";

const SKILL = "\uFEFF---\r\nname: Tide Tables\r\ndescription: Use at sea\r\n---\r\nLook.\r\n";

function zipOf(files, modes = {}) {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), path, { mode: modes[path] });
  zip.end();
  return buffer(zip.outputStream);
}

/** No library writes such a name, so one of the same length is swapped for it. */
async function withName(name) {
  const harmless = "z".repeat(name.length);
  return Buffer.from(
    (await zipOf({ "SKILL.md": SKILL, [harmless]: "x" })).toString("latin1").replaceAll(harmless, name),
    "latin1",
  );
}

const take = async (zip) => packageOf(await readArchive(await zip));

test("an archive as a file manager makes it gives one skill, which survives an export", async () => {
  const files = {
    "Downloads/tides/skill.md": SKILL,
    "Downloads/tides/run.sh": "",
    "__MACOSX/._x": "",
    "Downloads/tides/.DS_Store": "",
  };
  const skill = await take(zipOf(files, { "Downloads/tides/run.sh": 0o100755 }));
  expect(skill).toMatchObject({
    name: "tide-tables",
    files: [
      { path: "SKILL.md", isExecutable: false },
      { path: "run.sh", isExecutable: true },
    ],
  });
  expect(await take(writeArchive(skill.name, skill.files))).toEqual(skill);
});

test.for([
  "../out.txt",
  "a/../../out",
  "/etc/out",
  "C:/out",
  "..\\out.txt",
  "a/./b",
  "a//b",
  "notes:x",
  "NUL.txt",
  ".GIT/config",
  "a/.. /b",
])("the name %s, which could lead out of the folder, is refused", async (name) => {
  await expect(take(withName(name))).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(/path/),
  });
});

test.for([
  ["is a link", () => zipOf({ "SKILL.md": SKILL, out: "/etc" }, { out: 0o120777 })],
  ["10 MB", () => zipOf({ "SKILL.md": SKILL, big: Buffer.alloc(MAX_SKILL_BYTES) })],
  ["200 files", () => zipOf(Object.fromEntries(Array.from({ length: 201 }, (_, place) => [`${place}`, ""])))],
  ["are named a", () => zipOf({ "SKILL.md": SKILL, A: "", "a/b": "" })],
  ["several skills", () => zipOf({ "a/SKILL.md": SKILL, "b/SKILL.md": SKILL })],
  ["no SKILL.md", () => zipOf({ "README.md": "" })],
  ["deny list", () => zipOf({ "SKILL.md": SKILL, ".env": "" })],
  ["can't be used", () => Buffer.from("Not a zip.")],
])("an archive is refused with its cause: %s", async ([cause, make]) => {
  await expect(take(make())).rejects.toThrow(cause);
});

test("an entry that lies about its size is not unpacked past it", async () => {
  const zip = await zipOf({ "SKILL.md": Buffer.alloc(4 * MAX_SKILL_BYTES) });
  zip.writeUInt32LE(100, zip.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24);
  await expect(take(zip)).rejects.toThrow("too many bytes");
});
