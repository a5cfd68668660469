import { EventEmitter } from "node:events";
import type { Queue, Unsubscribe } from "../ports/queue.ts";

const WAKE = Symbol("wake");

export function inProcessQueue(): Queue {
  const emitter = new EventEmitter().setMaxListeners(0);
  function listen<Value>(topic: string | symbol, listener: (value: Value) => void): Unsubscribe {
    emitter.on(topic, listener);
    return () => void emitter.off(topic, listener);
  }
  return {
    wake: (runId) => void emitter.emit(WAKE, runId),
    onWake: (listener) => listen(WAKE, listener),
    announce: (runId, seq) => void emitter.emit(runId, seq),
    onAppend: listen,
  };
}
