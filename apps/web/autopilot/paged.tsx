import { type ReactNode, useState } from "react";
import type { z } from "zod";
import { useRest } from "../client/rest.ts";
import { Button } from "../ui/button.tsx";
import { ErrorNote } from "../ui/state.tsx";

interface PagedProps<Page> {
  path: string;
  query?: Record<string, string>;
  schema: z.ZodType<Page>;
  children(page: Page): ReactNode;
}

/** A list that has its newest entries first, a page at a time. */
export function Paged<Page extends { nextCursor: string | null }>(props: PagedProps<Page>): ReactNode {
  const { path, query, schema, children } = props;
  const [cursors, setCursors] = useState<string[]>([]);
  const [cursor] = cursors;
  const { data, error } = useRest(`${path}?${new URLSearchParams({ ...query, ...(cursor && { cursor }) })}`, schema);
  const older = data?.nextCursor;
  return (
    <>
      {data && children(data)}
      <ErrorNote error={error} />
      <div className="flex justify-center gap-1.5 empty:hidden">
        {cursor && <Button onClick={() => setCursors(cursors.slice(1))}>Newer</Button>}
        {older && older !== cursor && <Button onClick={() => setCursors([older, ...cursors])}>Older</Button>}
      </div>
    </>
  );
}
