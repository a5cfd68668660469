/** A log's events after a `seq`, a page at a time, up to its present end. */
export async function* pagesAfter<Event extends { seq: number }>(
  after: number,
  read: (after: number) => Promise<{ events: Event[]; more: boolean }>,
): AsyncGenerator<Event[]> {
  for (let [seq, more] = [after, true]; more; ) {
    const page = await read(seq);
    yield page.events;
    [seq, more] = [page.events.at(-1)?.seq ?? seq, page.more];
  }
}
