import { type HistoryRow, hasEnded } from "@proofloop/engine/protocol";
import { count } from "../client/format.ts";
import { recall, remember } from "../client/storage.ts";
import { statusLabel } from "../ui/state.tsx";

const WANTED = "notifications";
const TOLD = "notified";
const MOST_TOLD = 100;
const MOST_AT_ONCE = 3;
/** Long enough for what one tab has stored to reach the others. */
const CLAIM_MS = 5000;

export type NotificationState = "on" | "off" | "blocked" | "insecure" | "absent";

export function notificationState(): NotificationState {
  if (!isSecureContext) return "insecure";
  if (typeof Notification === "undefined") return "absent";
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && recall(WANTED) ? "on" : "off";
}

function show(title: string, options: NotificationOptions, onClick: () => void): void {
  const notification = new Notification(title, options);
  notification.onclick = () => {
    window.focus();
    notification.close();
    onClick();
  };
}

/** Browsers ask only during a click. The first notification proves that they work: Android grants them, then throws. */
export async function turnNotificationsOn(): Promise<NotificationState> {
  if ((await Notification.requestPermission()) !== "granted") return notificationState();
  try {
    show("Notifications are on", { body: "Proofloop tells you when a task needs you or ends." }, () => {});
  } catch {
    return "absent";
  }
  remember(WANTED, "on");
  return notificationState();
}

export function turnNotificationsOff(): NotificationState {
  remember(WANTED, "");
  return notificationState();
}

export const newsKey = ({ id, changedAt }: HistoryRow): string => `${id}:${changedAt}`;

/** True in exactly one of the tabs that ask. */
function claim(key: string): Promise<boolean> {
  return new Promise((resolve) => {
    void navigator.locks.request(key, { ifAvailable: true }, async (lock) => {
      const told = recall(TOLD).split(" ");
      resolve(lock !== null && !told.includes(key));
      if (!lock) return;
      remember(TOLD, [...new Set([key, ...told])].slice(0, MOST_TOLD).join(" "));
      await new Promise((release) => setTimeout(release, CLAIM_MS));
    });
  });
}

/** Lets every tab know which page the person is looking at. The lock goes by itself when the tab does. */
export function markWatched(path: string): () => void {
  const leaving = new AbortController();
  const { signal } = leaving;
  let release = (): void => {};
  const update = (): void => {
    release();
    if (signal.aborted || !document.hasFocus()) return;
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    void navigator.locks?.request(path, { mode: "shared" }, () => held);
  };
  window.addEventListener("focus", update, { signal });
  window.addEventListener("blur", update, { signal });
  signal.addEventListener("abort", update);
  update();
  return () => leaving.abort();
}

export async function notify(news: HistoryRow[], open: (path: string) => void): Promise<void> {
  if (news.length === 0 || notificationState() !== "on") return;
  const { held = [] } = await navigator.locks.query();
  const tasks: HistoryRow[] = [];
  for (const task of news) {
    if ((await claim(newsKey(task))) && !held.some(({ name }) => name === `/tasks/${task.id}`)) tasks.push(task);
  }
  if (tasks.length > MOST_AT_ONCE) {
    const title = `${count(tasks.length, "task")} ${tasks.some(({ status }) => hasEnded(status)) ? "ended or need you" : "need you"}`;
    return show(title, { body: tasks.map((task) => task.title).join("\n") }, () => open("/history"));
  }
  for (const task of tasks) {
    const body = [statusLabel(task.status), task.verdict, task.name].filter(Boolean).join(" · ");
    show(task.title, { body, tag: newsKey(task) }, () => open(`/tasks/${task.id}`));
  }
}
