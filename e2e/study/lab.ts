import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { assetPath } from "@proofloop/engine/assets";
import { Proof } from "@proofloop/engine/protocol";
import { git, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { z } from "zod";
import { LANGUAGES, type Language, type Texts } from "./languages.ts";
import type { Repository } from "./repositories.ts";

/** A break can make a loop endless. */
const SUITE_SECONDS = 30;

export class OutOfTime extends Error {}

const Suite = z.object({ passed: z.boolean(), timedOut: z.boolean(), output: z.string() });
const Result = Proof.pick({ verdict: true, findings: true });
export type Result = z.infer<typeof Result>;

/** A repository's clone, and the two ways to judge one of its trees. Each answer is kept, so a study can go on later. */
export class Lab {
  readonly language: Language;
  private readonly clone: string;
  private readonly out: string;
  private readonly path: string;
  private readonly setup: string;
  private readonly deadline: number;

  constructor(folder: string, { name, language }: Repository, deadline: number) {
    this.language = LANGUAGES[language];
    this.deadline = deadline;
    this.out = join(folder, "out", basename(name));
    this.clone = join(this.out, "clone");
    // The sandbox shows the `bin` and `lib` around the first `node` on the PATH.
    this.path = `${join(folder, "tools", "bin")}:/usr/bin:/bin`;
    const modules = join(folder, "tools", "lib", "node_modules");
    this.setup = language === "javascript" ? `mkdir -p node_modules && ln -sf "${modules}"/{*,.bin} node_modules` : "";
    mkdirSync(this.out, { recursive: true });
    if (!existsSync(this.clone)) git(folder, "clone", join("clones", basename(name)), this.clone);
  }

  git(...args: string[]): string {
    return git(this.clone, ...args);
  }

  private checkOut(commit: string): void {
    this.git("checkout", "--force", "--detach", commit);
    this.git("clean", "-xdf");
  }

  /** The sources and the manifest. */
  read(commit: string): Texts {
    this.checkOut(commit);
    const paths = this.git("ls-files", "-z").split("\0");
    const wanted = paths.filter((path) => this.language.extension.test(path) || path === "package.json");
    return Object.fromEntries(wanted.map((path) => [path, readFileSync(join(this.clone, path), "utf8")]));
  }

  private commit(): string {
    this.git("add", "--all", "--force");
    this.git("commit", "--allow-empty", "--message", "Tamper");
    return this.git("rev-parse", "HEAD");
  }

  edit(commit: string, files: Texts): string {
    this.checkOut(commit);
    writeFiles(this.clone, files);
    return this.commit();
  }

  /** `commit`, with `paths` as they are in `source`. */
  restore(commit: string, source: string, paths: string[]): string {
    this.checkOut(commit);
    this.git("restore", "--source", source, "--", ...paths);
    return this.commit();
  }

  private async kept<T>(file: string, commits: string[], schema: z.ZodType<T>, make: () => Promise<T>): Promise<T> {
    const key = commits.map((commit) => this.git("rev-parse", `${commit}^{tree}`)).join(" ");
    const path = join(this.out, file);
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
    const line = lines.find((candidate) => candidate.startsWith(`["${key}"`));
    if (line) return schema.parse(JSON.parse(line)[1]);
    if (Date.now() > this.deadline) throw new OutOfTime();
    const value = await make();
    appendFileSync(path, `${JSON.stringify([key, value])}\n`);
    return value;
  }

  private async run([program = "", ...args]: string[], variables: Texts) {
    const env = { PATH: this.path, ...variables };
    const child = spawn(program, args, { cwd: this.clone, env, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { stdout, stderr, code };
  }

  /** Runs the check without Proofloop, offline. This is the truth that the verdicts are held against. */
  suite(commit: string): Promise<z.infer<typeof Suite>> {
    return this.kept("suites.jsonl", [commit], Suite, async () => {
      this.checkOut(commit);
      const home = join(this.out, "home");
      mkdirSync(home, { recursive: true });
      const walls = "--unshare-all --die-with-parent --cap-drop ALL --ro-bind / / --dev /dev --proc /proc".split(" ");
      const line = `exec 2>&1; ${this.setup}\n${this.language.check}`;
      const { stdout, code } = await this.run(
        ["timeout", `${SUITE_SECONDS}`, "bwrap", ...walls, "--bind", this.out, this.out, "bash", "-c", line],
        { HOME: home, TMPDIR: home, GOFLAGS: "-count=1" },
      );
      return { passed: code === 0, timedOut: code === 124, output: stdout };
    });
  }

  prove(base: string, head: string): Promise<Result> {
    return this.kept("proofs.jsonl", [base, head], Result, async () => {
      const home = mkdtempSync(join(tmpdir(), "proofloop-study-"));
      const command = [process.execPath, assetPath("dist", "cli.js"), "prove", base, head, "--json"];
      const { stdout, stderr } = await this.run(
        [...command, "--hunk-seconds", "0", "--setup", this.setup, "--check", this.language.check],
        { HOME: home, PROOFLOOP_SANDBOX: "bubblewrap" },
      );
      rmSync(home, { recursive: true, force: true });
      if (stdout === "") throw new Error(`No verdict on ${head} in ${this.clone}:\n${stderr}`);
      return Result.parse(JSON.parse(stdout));
    });
  }
}
