import type { Notice, QueuedNotice } from "@proofloop/engine";
import { MESSAGE_CHARACTERS } from "./html.ts";

/** With more than this waiting, reports share messages too, and a reply can no longer be traced to one task. */
const LONG_QUEUE = 5;
const ROOM_FOR_COUNT = 60;

/** One message, and the notices that are done with once it has gone. */
export interface Message extends Pick<Notice, "html" | "buttons" | "taskId"> {
  covers: QueuedNotice[];
}

/** The first ones that fit into one message together. */
function fitting(notices: QueuedNotice[], room: number): QueuedNotice[] {
  let used = 0;
  const end = notices.findIndex(({ html }) => {
    used += html.length + 2;
    return used > room;
  });
  return end < 0 ? notices : notices.slice(0, Math.max(1, end));
}

function merged(covers: QueuedNotice[], html: string): Message {
  const [taskId = null, other] = new Set(covers.map((notice) => notice.taskId));
  return { covers, html, buttons: [], taskId: other === undefined ? taskId : null };
}

/** The next message for a chat. All its chatter goes as one, so a burst of any size costs a single message. */
export function compose(queue: [QueuedNotice, ...QueuedNotice[]]): Message {
  const [first] = queue;
  if (first.isChatter) {
    const chatter = queue.filter(({ isChatter }) => isChatter);
    const shown = fitting(chatter.toReversed(), MESSAGE_CHARACTERS - ROOM_FOR_COUNT).toReversed();
    const count =
      chatter.length > shown.length ? [`<i>${chatter.length - shown.length} earlier notices are left out.</i>`] : [];
    return merged(chatter, [...count, ...shown.map(({ html }) => html)].join("\n"));
  }
  const reports = queue.filter(({ isChatter }) => !isChatter);
  if (first.buttons.length > 0 || reports.length <= LONG_QUEUE) return { ...first, covers: [first] };
  const withButtons = reports.findIndex(({ buttons }) => buttons.length > 0);
  const covers = fitting(withButtons < 0 ? reports : reports.slice(0, withButtons), MESSAGE_CHARACTERS);
  return merged(covers, covers.map(({ html }) => html).join("\n\n"));
}
