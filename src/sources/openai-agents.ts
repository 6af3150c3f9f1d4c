// The OpenAI Agents SDK. It reduces a tool's error to a stock string, so only `execute` itself can see the real one.
import { badOption } from '../errors.js';
import { posingAs } from '../intercept.js';
import { peek } from '../outcome/peek.js';
import { parsedOrText } from '../outcome/text.js';
import { follow } from '../recorder/tap/follow.js';
import type { OpenCall, Start, Tap } from '../recorder/tap/types.js';
import type { StartEvent } from '../recorder/types.js';
import { AS_IT_IS } from '../rerun/results/exchange.js';
import { recordAgentFailure, recordAgentSuccess, recordStepLimit } from './agent.js';
import {
  BAD_INPUT,
  type CallRecorder,
  setUp,
  copyWith,
  DENIED,
  toolEvent,
  type ToolOptions,
  toolOutcome,
  toolStart,
  UNKNOWN_TOOL,
} from './calls.js';
import { recordModel } from './openai-agents/model.js';

export type { ToolOptions };

interface ToolCall {
  callId?: string;
  arguments?: string;
}

interface Details {
  toolCall?: ToolCall;
  signal?: AbortSignal;
}

interface Tool {
  name: string;
  invoke?: object;
}

interface Refusal {
  kind: string;
  toolName: string;
  callId: string;
  defaultMessage: string;
}

interface ModelProvider {
  getModel(name?: string): unknown;
}

interface Runner {
  config: { toolErrorFormatter?: (refusal: Refusal) => unknown; model?: unknown; modelProvider: ModelProvider };
  run(...args: unknown[]): Promise<{ completed?: Promise<void> }>;
  on(event: 'agent_start', listener: (context: unknown, agent: { model?: unknown }) => void): unknown;
  on(event: 'agent_tool_end', listener: (...args: [unknown, unknown, Tool, string, Details]) => void): unknown;
}

const REFUSAL_CODES: Record<string, string> = { tool_not_found: UNKNOWN_TOOL, approval_rejected: DENIED };

/** By `invoke`, which the SDK's copies of a tool keep. */
const recordedTools = new WeakMap<object, ToolOptions>();
const executedCalls = new WeakSet<ToolCall>();

/** The run goes on without a tool that timed out, whatever that tool returns later. */
function startTool(tap: Tap, event: StartEvent, signal: AbortSignal | undefined): OpenCall {
  function onAbort(): void {
    if (peek(signal?.reason, 'name') === 'ToolTimeoutError') call.end({ code: 'TIMEOUT', error: signal?.reason });
  }
  const start = toolStart(tap, event);
  const complete: Start['complete'] = (outcome, value) => {
    signal?.removeEventListener('abort', onAbort);
    return start.complete!(outcome, value);
  };
  const call = tap.call({ ...start, complete }, AS_IT_IS);
  if (!call.answer) signal?.addEventListener('abort', onAbort);
  return call;
}

/** The SDK's `tool` function, making tools whose calls are recorded. */
export function recordTool<MakeTool extends (definition: never) => { name: string }>(
  recorder: CallRecorder,
  tool: MakeTool,
  options: ToolOptions = {},
): MakeTool {
  const tap = setUp(recorder, 'openai-agents', options);
  if (typeof tool !== 'function') throw badOption('tool', 'the tool function of @openai/agents', tool);

  function makeTool(definition: { execute: (...args: unknown[]) => unknown }): Tool {
    const execute = (...args: unknown[]): unknown => {
      const { toolCall, signal } = (args[2] ?? {}) as Details;
      if (toolCall) executedCalls.add(toolCall);
      const call = startTool(tap, toolEvent(made.name, args[0], toolCall?.callId, options), signal);
      const run = (): unknown => definition.execute(...args);
      return follow(call, run, (value) => toolOutcome(made.name, value, options));
    };
    const made: Tool = tool(copyWith(definition, { execute: posingAs(definition.execute, execute) }) as never);
    if (made.invoke) recordedTools.set(made.invoke, options);
    return made;
  }
  return makeTool as unknown as MakeTool;
}

/** The calls that the SDK refuses before `execute`: bad input, unknown tools and rejected approvals. */
function recordRefusals(tap: Tap, runner: Runner): void {
  const { config } = runner;
  const format = config.toolErrorFormatter;
  config.toolErrorFormatter = (refusal) => {
    const { kind, toolName, callId, defaultMessage } = refusal;
    tap.record({ tool: toolName, id: callId, code: REFUSAL_CODES[kind], error: defaultMessage });
    return format?.(refusal);
  };
  runner.on('agent_tool_end', (_context, _agent, tool, output, { toolCall }) => {
    const options = tool.invoke && recordedTools.get(tool.invoke);
    if (!options || !toolCall || executedCalls.has(toolCall)) return;
    // By default the SDK blanks the arguments that it refuses.
    const event = toolEvent(tool.name, parsedOrText(toolCall.arguments || undefined), toolCall.callId, options);
    tap.record({ ...event, code: output === 'aborted' ? 'CANCELLED' : BAD_INPUT, error: output });
  });
}

function recordModels(tap: Tap, runner: Runner): void {
  const { config } = runner;
  const provider = config.modelProvider;
  async function getModel(name?: string): Promise<unknown> {
    const model = await provider.getModel(name);
    recordModel(tap, model, name || undefined);
    return model;
  }
  // Every other member stays with the provider, which may have private fields.
  config.modelProvider = new Proxy(provider, {
    get(target, key) {
      const member: unknown = key === 'getModel' ? getModel : Reflect.get(target, key);
      return typeof member === 'function' && key !== 'constructor' ? member.bind(target) : member;
    },
  });
  runner.on('agent_start', (_context, agent) => recordModel(tap, agent.model || config.model));
}

/** A run ends at its step limit, or on a reply that the SDK cannot act on, by throwing. */
function recordEndings(tap: Tap, runner: Runner): void {
  const { run } = runner;
  function noteFailure(error: unknown): void {
    const name = peek(error, 'name');
    if (name === 'MaxTurnsExceededError') recordStepLimit(tap, error);
    if (name === 'ModelBehaviorError') recordAgentFailure(tap, { code: name, error });
  }
  async function recordedRun(...args: unknown[]): ReturnType<Runner['run']> {
    // A run that is resumed starts no agent anew.
    recordModel(tap, peek(args[0], 'model'));
    try {
      const result = await Reflect.apply(run, runner, args);
      // The SDK itself handles the rejection of a streamed run's `completed`, so this hides none.
      if (result.completed) result.completed.then(() => recordAgentSuccess(tap), noteFailure);
      else recordAgentSuccess(tap);
      return result;
    } catch (error) {
      noteFailure(error);
      throw error;
    }
  }
  Object.defineProperty(runner, 'run', { value: posingAs(run, recordedRun), writable: true, configurable: true });
}

/** Makes `runner` record its model calls, the tool calls that it refuses, and a run that ends at `maxTurns`. */
export function recordRunner<Given extends { config: object; on(...args: never[]): unknown }>(
  recorder: CallRecorder,
  runner: Given,
): Given {
  const tap = setUp(recorder, 'openai-agents');
  if (typeof runner?.on !== 'function') throw badOption('runner', 'a Runner', runner);
  for (const record of [recordRefusals, recordModels, recordEndings]) record(tap, runner as unknown as Runner);
  return runner;
}
