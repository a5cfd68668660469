import { EventEmitter } from "node:events";
import type { Unsubscribe } from "../ports/queue.ts";

type Listener = (message: string | null) => void;

/** This process's listeners, by topic. */
export class Topics {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  add(topic: string, listener: Listener): Unsubscribe {
    this.emitter.on(topic, listener);
    return () => void this.emitter.off(topic, listener);
  }

  has(topic: string): boolean {
    return this.emitter.listenerCount(topic) > 0;
  }

  names(): string[] {
    return this.emitter.eventNames().map(String);
  }

  tell(topic: string, message: string | null): boolean {
    return this.emitter.emit(topic, message);
  }
}
