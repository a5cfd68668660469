import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { deserialize, serialize } from "node:v8";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { z } from "zod";

/** Each file's bytes, or null for a folder, since Postgres and git need their empty ones. */
const Entries = z.array(z.tuple([z.string(), z.instanceof(Uint8Array).nullable()]));

/** Postgres keeps four near copies of its catalogue, which only a window over the whole folder finds. */
const PACKING = {
  [constants.BROTLI_PARAM_QUALITY]: 9,
  [constants.BROTLI_PARAM_LARGE_WINDOW]: 1,
  [constants.BROTLI_PARAM_LGWIN]: 26,
};
const UNPACKING = { [constants.BROTLI_DECODER_PARAM_LARGE_WINDOW]: 1 };

export function pack(folder: string, archive: string): void {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(folder, path), entry.isDirectory() ? null : readFileSync(path)];
  });
  writeFileSync(archive, brotliCompressSync(serialize(entries), { params: PACKING }));
}

export function unpack(archive: string, folder: string): void {
  const entries = Entries.parse(deserialize(brotliDecompressSync(readFileSync(archive), { params: UNPACKING })));
  for (const [path, bytes] of entries) {
    if (bytes) writeFileSync(join(folder, path), bytes);
    else mkdirSync(join(folder, path), { recursive: true });
  }
}
