import {
  AgentAnswer,
  AgentInterface,
  AgentQuery,
  AgentStatus,
  PageQuery,
  SwarmReport,
  TranscriptPage,
} from "@proofloop/engine/protocol";
import { download } from "../download.ts";
import { type Route, route } from "../route.ts";

const YAML = "application/yaml";
const DIFF = "text/x-diff";

export const swarmRoutes: Route[] = [
  route(
    {
      is: "GET /agent/task/{id}/agents",
      summary: "Read a swarm's agents, messages and conflicts",
      gives: { 200: SwarmReport },
    },
    ({ engine, user, id }) => engine.swarms.report(user, id),
  ),
  route(
    {
      is: "GET /agent/task/{id}/agents/{agent}/status",
      summary: "Read how far one agent has got",
      gives: { 200: AgentStatus },
    },
    ({ engine, user, id, agent }) => engine.swarms.status(user, { id, agent }),
  ),
  route(
    {
      is: "GET /agent/task/{id}/agents/{agent}/interface",
      summary: "Read what one agent owns, publishes and needs",
      gives: { 200: AgentInterface },
    },
    ({ engine, user, id, agent }) => engine.swarms.interface(user, { id, agent }),
  ),
  route(
    {
      is: "POST /agent/task/{id}/agents/{agent}/query",
      summary: "Ask one agent a question. If it gives no answer, one comes from its record",
      body: AgentQuery,
      gives: { 200: AgentAnswer },
    },
    ({ engine, user, id, agent, body, request: { signal } }) =>
      engine.swarms.query(user, { id, agent }, { ...body, signal }),
  ),
  route(
    {
      is: "GET /agent/task/{id}/agents/{agent}/transcript",
      summary: "Read what one agent was told and did, oldest first",
      query: PageQuery.pick({ cursor: true }),
      gives: { 200: TranscriptPage },
    },
    ({ engine, user, id, agent, query }) => engine.swarms.transcript(user, { id, agent }, query.cursor),
  ),
  route(
    {
      is: "GET /agent/task/{id}/agents/{agent}/patch",
      summary: "Download one agent's own change",
      gives: { 200: DIFF },
    },
    async ({ engine, user, id, agent }) => {
      const { name } = await engine.task(user, id);
      return download(await engine.swarms.patch(user, { id, agent }), { type: DIFF, name: `${name}-${agent}.patch` });
    },
  ),
  route(
    { is: "GET /agent/task/{id}/plan.yaml", summary: "Download the plan, to use it again", gives: { 200: YAML } },
    async ({ engine, user, id }) =>
      download(await engine.swarms.savedPlan(user, id), { type: YAML, name: "plan.yaml" }),
  ),
  route(
    { is: "GET /agent/task/{id}/team.yaml", summary: "Download the team, to use it again", gives: { 200: YAML } },
    async ({ engine, user, id }) =>
      download(await engine.swarms.savedTeam(user, id), { type: YAML, name: "team.yaml" }),
  ),
];
