import { type ChildProcess, fork } from "node:child_process";
import { redactText } from "../../keys/redaction.ts";
import { assetPath } from "../../support/assets.ts";
import { untilAborted } from "../../support/until-aborted.ts";
import type { Order, Reply } from "./messages.ts";

/** The server's other variables hold its keys. */
const PASSED_ON = /^(PATH|HOME|LANG|TZ|TMPDIR|NODE_EXTRA_CA_CERTS|HOOK_\w+)$/;

/** An error often quotes the URL or the command that failed, and every user of the server may be shown it. */
function withoutSecrets(reply: Reply): Reply {
  const secrets = Object.entries(process.env).flatMap(([name, value]) => (name.startsWith("HOOK_") && value) || []);
  return "failure" in reply ? { failure: redactText(reply.failure, secrets) } : reply;
}

/** A process apart, so that a module that spins, crashes or exits costs the server nothing. It starts on first use. */
export class Host {
  private child: ChildProcess | null = null;

  constructor(private readonly folder: string) {}

  /** An abort ends the process, and the next order starts another. */
  async ask(order: Order, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const child = this.child?.connected ? this.child : this.start();
    let settle: (reply: Reply) => void = () => {};
    const replied = new Promise<Reply>((resolve) => {
      settle = resolve;
    });
    const onExit = (code: number | null, killer: string | null): void =>
      settle({ failure: `Its process ended with ${killer ?? `exit code ${code}`}. See the server's output.` });
    const onError = ({ message }: Error): void => settle({ failure: `Its process could not be reached (${message}).` });
    child.on("message", settle).on("exit", onExit).on("error", onError);
    try {
      child.send(order);
      return withoutSecrets(await untilAborted(replied, signal));
    } catch (error) {
      this.close();
      throw error;
    } finally {
      child.off("message", settle).off("exit", onExit).off("error", onError);
    }
  }

  /** Ends whatever the modules have started too. */
  close(): void {
    const pid = this.child?.pid;
    this.child = null;
    try {
      if (pid) process.kill(-pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }

  private start(): ChildProcess {
    this.close();
    const child = fork(assetPath("dist", "hooks.js"), {
      cwd: this.folder,
      env: Object.fromEntries(
        Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)),
      ) as NodeJS.ProcessEnv,
      execArgv: [],
      stdio: ["ignore", "inherit", "inherit", "ipc"],
      detached: true,
    });
    // Between orders nobody listens, and the next one finds it gone.
    child.on("error", () => {}).on("exit", () => this.child === child && this.close());
    this.child = child;
    return child;
  }
}
