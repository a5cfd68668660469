/** Where a run's news goes. */
export interface Watch {
  url: string;
  jobId: string;
  /** False reports only that the run has ended or waits. */
  withEvents: boolean;
}

/** How much of a run its callback has been told. */
export interface Reported {
  reportedSeq: number;
  /** Names the last wait or ending that was reported. */
  reportedRest: string;
}

export interface Letter {
  /** The id of a run or a batch, or the name of a refused job. Letters of one subject are sent in order. */
  subject: string;
  url: string;
  body: string;
}

export interface PostedLetter extends Letter {
  /** The same at every attempt. */
  id: string;
  /** This one included. */
  attempts: number;
  /** The host and port that it goes to. */
  receiver: string;
  ageMs: number;
}

export interface Callbacks {
  /** Watches whose run has moved, whose earlier letters have all gone, and whose quiet time is over. */
  stale(limit: number): Promise<(Watch & Reported & { runId: string })[]>;
  /** Moves a watch on and posts its letters, in one step. Does nothing if another worker has done so. */
  report(runId: string, change: { from: Reported; to: Reported }, letters: Letter[]): Promise<void>;
  /** Posts the letter unless the last one was for this same sum of the batch's `seq`. */
  reportBatch(seq: number, letter: Letter): Promise<void>;
  /** Keeps a watch out of `stale` for a while. */
  postpone(runId: string, delayMs: number): Promise<void>;
  /** Does nothing while an earlier letter of that subject is unsent. */
  post(letter: Letter): Promise<void>;
  /** Takes each subject's oldest letter that is due, and keeps other workers off it for `durationMs`. */
  take(wish: {
    limit: number;
    perReceiver: number;
    exceptReceivers: string[];
    durationMs: number;
  }): Promise<PostedLetter[]>;
  retry(letter: PostedLetter, delayMs: number): Promise<void>;
  /** Forgets the letter. Its run's watch then stays quiet for `quietMs`. */
  finish(letter: PostedLetter, quietMs: number): Promise<void>;
  unsent(): Promise<number>;
}
