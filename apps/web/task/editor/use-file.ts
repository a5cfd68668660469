import type { ShownFile } from "@proofloop/engine/api";
import type { RunState } from "@proofloop/engine/core";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { client } from "../../client/api.ts";
import { whileFailing } from "../../client/refresh.ts";

/** The editor holds plain lines. The server puts a file's own byte order mark and line endings back when it saves. */
function asEdited(file: ShownFile | null): ShownFile | null {
  return file && { ...file, text: file.text?.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") ?? null };
}

/** A file as the change has it, or else as the base does. Null when it is in neither. */
export function useFile({ id, files, prepared }: RunState, path: string): UseQueryResult<ShownFile | null> {
  const change = files.get(path);
  const after = change?.after?.blob ?? null;
  return useQuery({
    queryKey: ["file", id, change ? after : [prepared?.base.commit, path]],
    queryFn: async () =>
      asEdited(
        change
          ? (await client.compare.query({ id, before: null, after })).after
          : await client.baseFile.query({ id, path }),
      ),
    enabled: prepared !== null,
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
    refetchInterval: whileFailing,
  });
}
