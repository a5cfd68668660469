export interface Logger {
  /** A fault of ours or of the machine's, as opposed to one that a task reports. */
  fault(error: unknown, context: string): void;
}
