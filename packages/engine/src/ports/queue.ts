export type Unsubscribe = () => void;

/** Every message is a hint. The log is the truth, and a sweep finds what a lost hint would strand. */
export interface Queue {
  /** Tells one worker, in any process, that a run has something to do. */
  wake(runId: string): void;
  /** Makes this process one of those workers. `accept(false)` leaves wake-ups to the others. */
  onWake(listener: () => void): { accept(isAccepting: boolean): void; stop(): Promise<void> };
  /** Gives the number of processes that listen, this one included. Throws `unavailable`. */
  publish(topic: string, message: string): Promise<number>;
  /** The listener gets null when it starts to hear, and whenever it may have missed a message. */
  subscribe(topic: string, listener: (message: string | null) => void): Unsubscribe;
  close(): Promise<void>;
}
