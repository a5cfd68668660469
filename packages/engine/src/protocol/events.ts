import { z } from "zod";
import { BlobId } from "./blob-id.ts";
import { ContextItem, FileFault } from "./context.ts";
import { Image, Reply, ToolOffer } from "./conversation.ts";
import { DeliveryChoice } from "./delivery.ts";
import { Audit, Duty, Halt, Prompting } from "./duty.ts";
import { PersonEdit } from "./edits.ts";
import { Base, FileChange, FileVersion, ProjectSettings, SandboxKind } from "./files.ts";
import { PullRequest } from "./github.ts";
import { HookPoint, HookReport } from "./hooks.ts";
import { HunkTrial } from "./hunks.ts";
import { AgentState, LoopChange, LoopInput, LoopSnapshot, LoopTask, LoopTeam, Summons, TaskEffect } from "./loop.ts";
import { Proof, ProofRun, ProofRunName } from "./proof.ts";
import { Firing, Protocol } from "./protocols.ts";
import { Corrections, TaskOptions } from "./requests.ts";
import { ModelChoice } from "./routing.ts";
import { SkillAbout } from "./skill-about.ts";
import { Aside, SkillEvidence } from "./skill-build.ts";
import { Conflict, Mail, Preflight, UnitCheck } from "./swarm.ts";
import { Plan, TaskError, Wait } from "./task.ts";
import { PlanSubmission, Progress, Submission, ToolResult } from "./tools.ts";
import { ConflictPolicy, Team, UnitInterface } from "./units.ts";
import { Workflow } from "./workflow.ts";

/** Stored with every event. Raise it with any change that an older event would not parse under. */
export const EVENT_VERSION = 1;

const Belonging = z.object({
  batchId: z.string().nullable(),
  ref: z.string().nullable(),
  /** The run whose result this one starts from. */
  afterId: z.string().nullable(),
});
export type Belonging = z.infer<typeof Belonging>;

const Prepared = z.object({
  base: Base,
  settings: ProjectSettings,
  sandbox: SandboxKind,
  notices: z.array(z.string()),
  protocols: z.array(Protocol).optional(),
  /** Present where the workflow has an `each` step. */
  team: Team.optional(),
  /** Present where the workflow has a `team` step. */
  loop: LoopTeam.optional(),
  /** A saved plan that the task came with. */
  plan: PlanSubmission.optional(),
});
export type Prepared = z.infer<typeof Prepared>;

const InputReason = z.enum(["brief", "message", "edits", "no_tool_call", "cut_off", "repeating", "wrap_up", "mail"]);
export type InputReason = z.infer<typeof InputReason>;

/** Who runs a command: an agent, the engine setting up the agents' workspace, a hook, or a run of the proof. */
const CommandSource = z.enum(["agent", "setup", "hook", ...ProofRunName.options]);
export type CommandSource = z.infer<typeof CommandSource>;

const Images = z.array(Image).optional();

const PersonMessage = z.object({ text: z.string(), files: z.array(z.string()).optional(), images: Images });
export type PersonMessage = z.infer<typeof PersonMessage>;

/** What hooks have changed of a run. `arguments` are those of the next tool call. */
export const HookChange = z
  .object({ task: z.string(), plan: PlanSubmission, summary: z.string(), arguments: z.string() })
  .partial();
export type HookChange = z.infer<typeof HookChange>;

/** `lane` names the lane of a swarm in which it happened. Without one, it is the run's own. */
function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; lane: z.ZodOptional<z.ZodString> } & Shape> {
  return z.object({ type: z.literal(type), lane: z.string().optional(), ...shape });
}

export const EventBody = z.discriminatedUnion("type", [
  event("run_started", {
    id: z.string(),
    name: z.string(),
    owner: z.string(),
    options: TaskOptions,
    workflow: Workflow,
    model: ModelChoice,
    belonging: Belonging,
    duty: Duty.optional(),
    images: Images,
  }),
  /** The run starts from the files that another had at `seq`. With `isUnderWay`, it needs no planning. */
  event("run_forked", {
    from: z.object({ id: z.string(), name: z.string(), seq: z.number() }),
    plan: Plan.nullable(),
    isUnderWay: z.boolean(),
  }),
  /**
   * A worker has the run, with a new workspace. Whatever was in flight before is lost.
   * `hooks` are the points at which that worker has hooks, built in or the operator's.
   */
  event("lease_taken", { hooks: z.array(HookPoint).optional() }),
  event("project_prepared", { prepared: Prepared }),
  /** The change was moved onto a newer commit. The `file_changed` events after it are against that one. */
  event("base_updated", { prepared: Prepared }),
  /** A workspace opened in another kind of sandbox than the run was last known to have. */
  event("sandbox_changed", { sandbox: SandboxKind }),
  event("baseline_recorded", { run: ProofRun }),
  /** `counter` names the attempts that the edge into this step used one of. */
  event("step_entered", { step: z.string(), counter: z.string().nullable() }),
  event("action_ended", { outcome: z.string() }),

  /** Without a `model`, it has the task's. With an `executor`, that outside agent makes its moves. */
  event("conversation_started", {
    system: z.string(),
    tools: z.array(ToolOffer),
    model: ModelChoice.optional(),
    executor: z.string().optional(),
  }),
  /** What the agent has been shown with the event before. `faults` are those that the run had not met yet. */
  event("context_loaded", { items: z.array(ContextItem), faults: z.array(FileFault) }),
  /** The provider found the request too long. `window` is the limit that it named, if it named one. */
  event("prompt_refused", { message: z.string(), window: z.number().optional() }),
  /** The agent goes on in a new conversation, from this. `usage` and `cost` are those of writing it. */
  event("conversation_summarised", { summary: z.string(), ...Reply.pick({ usage: true, cost: true }).shape }),
  /** The conversation goes on with another model, because its own is limited or down. */
  event("model_fell_back", { model: ModelChoice, reason: z.string() }),
  /** Text for the agent. `heard` counts the person's messages or edits, or a swarm's messages, that the conversation now holds. */
  event("input_added", { reason: InputReason, text: z.string(), heard: z.number().optional(), images: Images }),
  event("reply_requested", { maxOutputTokens: z.number() }),
  event("text_streamed", { text: z.string() }),
  event("model_retrying", { message: z.string(), attempt: z.number(), delayMs: z.number() }),
  event("reasoning_dropped", {}),
  /** All but the last few leave the conversation. */
  event("screenshots_dropped", { keep: z.int().positive() }),
  event("model_replied", { reply: Reply }),
  /** An outside agent wants a model call of about this size, which is judged like any other. */
  event("executor_asked", { inputTokens: z.number() }),
  /** What that call took. The agent's own moves follow as replies that cost nothing. */
  event("executor_answered", Reply.pick({ usage: true, cost: true }).shape),
  /** Calls run in order, so this ends the oldest open one. */
  event("tool_ended", { result: ToolResult, submission: Submission.optional() }),

  event("command_started", { commandId: z.string(), command: z.string(), source: CommandSource }),
  event("command_output", { commandId: z.string(), text: z.string() }),
  /** With `goesOn`, it has been left to run in the background. */
  event("command_ended", {
    commandId: z.string(),
    exitCode: z.number().nullable(),
    goesOn: z.literal(true).optional(),
  }),
  event("file_changed", { change: FileChange, diff: z.string() }),
  event("checkpoint_saved", { hash: z.string() }),
  /** Follows the checkpoint that a person's own edit made. */
  event("files_edited", { edit: PersonEdit }),
  event("proof_recorded", { proof: Proof }),
  /** Comes with a proof: the gates of the project that the change has run into. */
  event("gates_judged", { gates: z.array(z.string()) }),
  event("audit_recorded", { audit: Audit }),
  /** `blob` holds the text of a page that an agent was shown. */
  event("page_read", { url: z.string(), blob: BlobId }),
  event("hunks_requested", { seconds: z.number() }),
  /** Adds to the proof of `checkpoint`. A trial replaces an earlier one of the same hunk. */
  event("hunks_tried", { checkpoint: z.string(), trials: z.array(HunkTrial), done: z.boolean() }),
  event("branch_delivered", { branch: z.string(), commit: z.string() }),
  /** Opened, or brought up to date with a later delivery. */
  event("pull_request_opened", { pullRequest: PullRequest }),
  event("pull_request_merged", { number: z.number() }),

  /** Each step of the plan becomes a unit, with a lane of its own. */
  event("swarm_opened", {}),
  /** A finished unit goes through its lane again, because an interface that it needs has changed. */
  event("unit_reopened", {}),
  event("preflight_recorded", { preflight: Preflight }),
  /** The plan that was made in the lane replaces its unit: with one step it is revised, and with more it is split. */
  event("unit_replanned", {}),
  event("progress_reported", { progress: Progress }),
  event("interface_published", { published: UnitInterface }),
  event("unit_checked", { check: UnitCheck }),
  /** The lane's files now hold all that the run's do. */
  event("unit_synced", {}),
  /** The run's files now hold the lane's. */
  event("unit_landed", {}),
  /** `lost` is the diff of what the unit had where the other side was kept. */
  event("conflicts_found", { conflicts: z.array(Conflict), policy: ConflictPolicy, lost: z.string() }),
  /** The agent of a lane or of a team has got nowhere. That ends its visit, and not the run. */
  event("attempt_failed", { message: z.string() }),
  /** The lane has held these for too long while another waited. */
  event("locks_expired", { locks: z.array(z.string()) }),
  event("mail_sent", { mail: Mail }),
  /** A lane opens to answer this message to the senior. */
  event("consultation_opened", { mailId: z.number() }),
  /** The lane's agent goes on without the answer that it was waiting for. */
  event("answer_missed", {}),
  event("trigger_fired", { firing: Firing }),

  /** The run goes on from a loop's snapshot. `files` become its change once the repository has been read. */
  event("loop_carried_over", {
    ...LoopSnapshot.pick({ messages: true, answers: true }).shape,
    tokensUsed: z.number(),
    cost: z.number().nullable(),
    branch: z.string().nullable(),
    files: z.array(z.object({ path: z.string(), version: FileVersion.nullable() })),
  }),
  event("turn_started", { agent: z.string() }),
  /** The agent at work has called one of its team's tools, which wakes `to`. */
  event("handed_off", { tool: z.string(), input: LoopInput, to: z.array(z.string()), does: TaskEffect.optional() }),
  event("agents_summoned", { reason: Summons, to: z.array(z.string()), input: LoopInput }),
  event("loop_changed", { change: LoopChange }),

  /** `text` replaces the task's own. */
  event("skill_described", { about: SkillAbout, text: z.string().optional() }),
  /** Ends the visit of an agent that builds a skill, and follows its files. */
  event("sections_written", { paths: z.array(z.string()), summary: z.string(), outcome: z.string() }),
  event("aside_answered", {
    key: z.string(),
    aside: Aside,
    text: z.string(),
    ...Reply.pick({ usage: true, cost: true }).shape,
  }),
  event("skill_tried", { evidence: SkillEvidence }),
  /** The person has this step done again. */
  event("went_back", { step: z.string() }),

  /** A hook did something other than go on. If it aborted, the run fails. */
  event("hook_ran", { report: HookReport }),
  /** The hooks of this point have let the run go on, and don't run again for it. */
  event("hooks_passed", { point: HookPoint, change: HookChange }),
  /** The run fails with this, once its `task:error` hooks have run. */
  event("run_failing", { error: TaskError }),

  event("wait_opened", { wait: Wait }),
  /** With `prompting`, this and a message are the autopilot's, and no person's. */
  event("wait_answered", {
    prompting: Prompting.optional(),
    approved: z.boolean(),
    text: z.string(),
    plan: PlanSubmission.optional(),
    delivery: DeliveryChoice.optional(),
    anyway: z.boolean().optional(),
  }),
  /** `queuedId` is the `seq` at which it was queued, if it was. */
  event("message_sent", { ...PersonMessage.shape, queuedId: z.number().optional(), prompting: Prompting.optional() }),
  event("message_queued", PersonMessage.shape),
  event("message_withdrawn", { queuedId: z.number() }),
  event("model_changed", { model: ModelChoice }),
  /**
   * The agents forget their conversations, and all but the first `messages` of the person's. The run goes to `step`,
   * its review, or is cancelled where it has none. The files of `toSeq` follow.
   */
  event("run_rewound", {
    toSeq: z.number(),
    messages: z.number(),
    step: z.string().nullable(),
    /** What a loop's team knew then. */
    board: z
      .object({ tasks: z.array(LoopTask), seats: z.array(AgentState.pick({ name: true, memory: true })) })
      .optional(),
  }),
  /** The person takes the change as it stands to a review. */
  event("review_requested", { step: z.string() }),
  event("run_resumed", { corrections: Corrections, model: ModelChoice }),
  event("run_completed", {}),
  event("run_failed", { error: TaskError }),
  event("run_cancelled", { reason: z.string(), halt: Halt.optional() }),
]);
export type EventBody = z.infer<typeof EventBody>;

/** An event in a run's log. `seq` counts from 1 with no gaps, and `at` is in milliseconds. */
export type RunEvent = EventBody & { seq: number; at: number };
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;
