import {
  MAX_INPUT_CHARACTERS,
  type TerminalNews,
  type TerminalRequest,
  terminalsPath,
} from "@proofloop/engine/protocol";
import { randomId } from "../../client/random-id.ts";

const RECONNECT_MS = 1000;
const LONGEST_RECONNECT_MS = 8000;
const FINAL_REFUSALS = ["unauthorized", "forbidden", "not_found"];
const LOST = "This shell is gone: its sandbox closed while the page could not hear of it.";
const INPUT_PIECE = new RegExp(`[^]{1,${MAX_INPUT_CHARACTERS / 2}}`, "gu");

export interface ShellTab {
  id: string;
  number: number;
  state: "opening" | "open" | "ended";
  /** Why it ended. */
  reason?: string;
}

export interface ShellsView {
  tabs: ShellTab[];
  link: "unused" | "connecting" | "live" | "offline" | "refused";
  /** Changes whenever the screens must be asked for again. */
  joinings: number;
  /** Why the link was refused, or else the worker's latest remark. */
  message: string | null;
}

export type Drawing = Extract<TerminalNews, { type: "screen" | "output" | "resized" }>;

/** The page's socket to a task's shells. Output goes straight to whoever draws it, and renders nothing. */
export class ShellLink {
  view: ShellsView = { tabs: [], link: "unused", joinings: 0, message: null };
  readonly drawers = new Map<string, (drawing: Drawing) => void>();
  private readonly listeners = new Set<() => void>();
  private readonly typedAhead = new Map<string, string>();
  /** Closed while the worker could not be told. */
  private readonly unwanted = new Set<string>();
  private socket: WebSocket | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;

  constructor(readonly taskId: string) {}

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  connect(): void {
    this.disconnect();
    if (this.view.link !== "offline") this.set({ link: "connecting", message: null });
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${terminalsPath(this.taskId)}`);
    this.socket = socket;
    socket.onopen = () => {
      for (const { id, state } of this.view.tabs) if (state === "opening") this.send({ type: "open", shell: id });
    };
    socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
    socket.onclose = () => this.lose();
  }

  disconnect(): void {
    clearTimeout(this.timer);
    const { socket } = this;
    this.socket = null;
    if (!socket) return;
    // Closing one that is still connecting is an error on the console.
    [socket.onmessage, socket.onclose, socket.onopen] = [null, null, () => socket.close()];
    if (socket.readyState === WebSocket.OPEN) socket.close();
  }

  /** Drops the socket, and tries again later. */
  lose(): void {
    this.disconnect();
    if (this.view.link === "refused" || this.view.link === "unused") return;
    this.set({ link: "offline" });
    this.timer = setTimeout(() => this.connect(), Math.min(RECONNECT_MS * 2 ** this.failures++, LONGEST_RECONNECT_MS));
  }

  send(request: TerminalRequest): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  /** Gives the new shell's id. */
  open(): string {
    const id = randomId();
    const number = 1 + Math.max(0, ...this.view.tabs.map((tab) => tab.number));
    this.set({ tabs: [...this.view.tabs, { id, number, state: "opening" }] });
    if (this.socket) this.send({ type: "open", shell: id });
    else this.connect();
    return id;
  }

  close(id: string): void {
    this.unwanted.add(id);
    this.send({ type: "close", shell: id });
    this.set({ tabs: this.view.tabs.filter((tab) => tab.id !== id) });
  }

  /** Keys wait for a shell that is opening, but not for a lost link: nobody expects them to act minutes later. */
  type(id: string, text: string): void {
    const state = this.view.tabs.find((tab) => tab.id === id)?.state;
    if (state === "opening") this.typedAhead.set(id, (this.typedAhead.get(id) ?? "") + text);
    if (state !== "open" || this.view.link !== "live") return;
    for (const piece of text.match(INPUT_PIECE) ?? []) this.send({ type: "input", shell: id, text: piece });
  }

  dismiss(): void {
    this.set({ message: null });
  }

  private hear(news: TerminalNews): void {
    switch (news.type) {
      case "screen":
      case "output":
      case "resized":
        return void this.drawers.get(news.shell)?.(news);
      case "shells": {
        this.failures = 0;
        const tabs = this.view.tabs.map(
          (tab): ShellTab => (tab.state === "open" ? { ...tab, state: "ended", reason: LOST } : tab),
        );
        this.set({ tabs, link: "live", joinings: this.view.joinings + 1 });
        for (const shell of news.shells) this.add(shell);
        return;
      }
      case "opened":
        return void this.add(news);
      case "ended": {
        const { shell, reason } = news;
        const ended = (tab: ShellTab): ShellTab[] => (reason === null ? [] : [{ ...tab, state: "ended", reason }]);
        return void this.set({ tabs: this.view.tabs.flatMap((tab) => (tab.id === shell ? ended(tab) : tab)) });
      }
      case "notice":
        return void this.set({ message: news.message });
      case "away":
        return void this.set({ link: "offline" });
      case "refused":
        return void this.set({
          link: FINAL_REFUSALS.includes(news.code) ? "refused" : "offline",
          message: news.message,
        });
    }
  }

  private add({ shell: id, number }: { shell: string; number: number }): void {
    if (this.unwanted.has(id)) return void this.send({ type: "close", shell: id });
    const { tabs } = this.view;
    const tab: ShellTab = { id, number, state: "open" };
    const isKnown = tabs.some((known) => known.id === id);
    this.set({ tabs: isKnown ? tabs.map((known) => (known.id === id ? tab : known)) : [...tabs, tab] });
  }

  /** Sends what was typed while the shell opened. Called once its size is set, so that it runs at that size. */
  flush(id: string): void {
    this.type(id, this.typedAhead.get(id) ?? "");
    this.typedAhead.delete(id);
  }

  private set(change: Partial<ShellsView>): void {
    this.view = { ...this.view, ...change };
    for (const listener of this.listeners) listener();
  }
}
