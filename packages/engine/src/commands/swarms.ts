import type { AgentAddress, Swarms } from "../api/swarms.ts";
import { requirePrepared } from "../core/answers.ts";
import { changesOf, laneOf } from "../core/swarm/state.ts";
import { agentInterface, agentStatus } from "../core/swarm/view.ts";
import { Problem, type User } from "../protocol/index.ts";
import { planYaml, teamYaml } from "../saved/index.ts";
import { buildPatch } from "../workspace/index.ts";
import { queryAgent } from "./agent-query.ts";
import { readTranscript } from "./agent-transcript.ts";
import { type Installation, ownRun } from "./installation.ts";
import { type Member, memberOf } from "./swarm-member.ts";

export function createSwarms(installation: Installation): Swarms {
  const { store } = installation;
  const ownMember = async (user: User, { id, agent }: AgentAddress): Promise<Member> =>
    memberOf(await ownRun(installation, user, id), agent);

  return {
    async report(user, id) {
      const { swarm } = await ownRun(installation, user, id);
      if (!swarm) return { agents: [], messages: [], conflicts: [] };
      const agents = [...swarm.units.values()].map((unit) => agentStatus(swarm, unit));
      return { agents, messages: swarm.mail, conflicts: swarm.conflicts };
    },
    status: (user, address) => ownMember(user, address).then(({ swarm, unit }) => agentStatus(swarm, unit)),
    interface: (user, address) => ownMember(user, address).then(({ swarm, unit }) => agentInterface(swarm, unit)),
    async patch(user, address) {
      const { run, unit } = await ownMember(user, address);
      const steps = changesOf(unit, laneOf(run, address.agent));
      return buildPatch(new Map(steps.map((step) => [step.path, step])), store.blobsOf(run.id));
    },
    transcript: async (user, address, cursor = 0) => readTranscript(store.runs, await ownMember(user, address), cursor),
    query: (user, address, query) => queryAgent(installation, { user, ...address }, query),

    async savedPlan(user, id) {
      const { plan } = await ownRun(installation, user, id);
      if (!plan) throw new Problem("conflict", "The task has no plan. Try again once it has made one.");
      return planYaml(plan);
    },
    async savedTeam(user, id) {
      const { team } = requirePrepared(await ownRun(installation, user, id));
      if (team) return teamYaml(team);
      throw new Problem(
        "conflict",
        'The task has no team, because its workflow has no swarm. Start one with "workflow": "swarm".',
      );
    },
  };
}
