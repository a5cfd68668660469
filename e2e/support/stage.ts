import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { type Agents, type Cast, type Play, startAgents } from "./agents.ts";
import { type Product, startProduct, type Variables } from "./product.ts";
import { CHECKS, SUM } from "./sum.ts";

interface StagedTask extends Play {
  id: string;
  repo: string;
}

export interface Stage {
  product: Product;
  agents: Agents;
  /** Starts a task on a fresh copy of the sum repository, with no approval of the plan, unless `body` says otherwise. */
  play(cast: Cast, body?: { repo?: string } & Record<string, unknown>): Promise<StagedTask>;
}

/** One server and one stand-in for a whole test file. A request that a real provider would refuse fails the test. */
export function useStage(variables: (agents: Agents) => Variables = (agents) => agents.variables): Stage {
  const stage = {
    async play(cast, body = {}) {
      const play = stage.agents.cast(cast);
      const repo = body.repo ?? temporaryRepository(SUM);
      const id = await stage.product.start({ task: play.task, repo, mode: "execute", checks: CHECKS, ...body });
      return { ...play, id, repo };
    },
  } as Stage;
  beforeAll(async () => {
    stage.agents = await startAgents();
    stage.product = await startProduct(variables(stage.agents));
  });
  afterEach(() => {
    expect(stage.agents.rejections.splice(0)).toEqual([]);
    expect(stage.product.output()).not.toContain('"fault"');
  });
  afterAll(async () => {
    await stage.product?.stop();
    await stage.agents?.close();
  });
  return stage;
}

/** All that a person could notice in a checkout, apart from Proofloop's branches. */
export function checkoutState(repo: string): string[] {
  return [
    git(repo, "symbolic-ref", "HEAD"),
    git(repo, "for-each-ref", "--format=%(refname) %(objectname)").replace(/\n?^refs\/heads\/proofloop\/.*$/gm, ""),
    git(repo, "--no-optional-locks", "status", "--porcelain", "--ignored"),
    git(repo, "ls-files", "--stage"),
    git(repo, "diff"),
    git(repo, "config", "--local", "--list"),
  ];
}

/** A promise that the test settles, to hold a reply at a chosen point. */
export function gate(): { opened: Promise<void>; open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
