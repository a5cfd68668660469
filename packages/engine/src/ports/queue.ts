export type Unsubscribe = () => void;

/** Both kinds of message are hints. The log is the truth, and a sweep finds what a lost hint would strand. */
export interface Queue {
  wake(runId: string): void;
  onWake(listener: (runId: string) => void): Unsubscribe;
  announce(runId: string, seq: number): void;
  onAppend(runId: string, listener: (seq: number) => void): Unsubscribe;
}
