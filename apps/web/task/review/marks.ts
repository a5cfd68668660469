import type { RunState } from "@proofloop/engine/core";
import { BlobId, type Checkpoint, type FileChange, FileVersion, sameVersion } from "@proofloop/engine/protocol";
import { useEffect, useRef } from "react";
import { z } from "zod";
import { fingerprint } from "./lines.ts";
import { table } from "./stored-table.ts";

const MAX_KEPT_HUNKS = 2000;

const Look = z.object({ version: FileVersion.nullable(), isViewed: z.boolean() });
export type Looks = ReadonlyMap<string, z.infer<typeof Look>>;

/** The version of each path at which the person last looked. */
export const looks = table("looks", Look);
/** `looks` as it was when "since I last looked" was turned on, so that viewing a file does not take it off the list. */
export const baseline = table("baseline", Look);
/** The keys of each path's kept hunks. */
export const keptHunks = table("kept", z.array(z.string()));
/** The blob whose lines the reviewer's findings count. */
export const reviewedBlobs = table("reviewed", z.object({ review: z.string(), blob: BlobId }));

type Version = Pick<FileChange, "path" | "after">;

export function isViewed(all: Looks, { path, after }: Version): boolean {
  const look = all.get(path);
  return look?.isViewed === true && sameVersion(look.version, after);
}

export function setViewed(taskId: string, files: Version[], isViewed: boolean): void {
  looks.change(taskId, (rows) => {
    for (const { path, after } of files) rows.set(path, { version: after, isViewed });
  });
  if (isViewed) return;
  keptHunks.change(taskId, (rows) => {
    for (const { path } of files) rows.delete(path);
  });
}

export function keepHunks(taskId: string, path: string, keys: string[]): void {
  keptHunks.change(taskId, (rows) => {
    rows.set(path, [...new Set([...(rows.get(path) ?? []), ...keys])].slice(-MAX_KEPT_HUNKS));
  });
}

export function showSinceLastLook(taskId: string, isOn: boolean): void {
  baseline.change(taskId, (rows) => {
    rows.clear();
    if (isOn) for (const [path, look] of looks.read(taskId)) rows.set(path, look);
  });
}

/** Whoever asks for changes will next want to see what came of it. */
export function markAllSeen(taskId: string, files: Checkpoint): void {
  looks.change(taskId, (rows) => {
    for (const file of files.values()) rows.set(file.path, { version: file.after, isViewed: isViewed(rows, file) });
  });
  showSinceLastLook(taskId, false);
}

/** Notes the files at two moments that the task's state does not keep: a reviewer's verdict, and a request for changes. */
export function useMoments({ id, files, review, wait, messages }: RunState, isPast: boolean): void {
  useEffect(() => {
    if (!review || isPast) return;
    const mark = fingerprint(JSON.stringify(review));
    for (const { path } of review.issues) {
      const blob = files.get(path)?.after?.blob;
      if (!blob || reviewedBlobs.read(id).get(path)?.review === mark) continue;
      reviewedBlobs.change(id, (rows) => rows.set(path, { review: mark, blob }));
    }
  }, [id, review, files, isPast]);

  const underReview = useRef<{ files: Checkpoint; messages: number } | null>(null);
  const isUnderReview = wait?.kind === "review" && !isPast;
  useEffect(() => {
    const last = underReview.current;
    if (last && messages.length > last.messages) markAllSeen(id, last.files);
    underReview.current = isUnderReview ? { files, messages: messages.length } : null;
  }, [id, files, isUnderReview, messages.length]);
}
