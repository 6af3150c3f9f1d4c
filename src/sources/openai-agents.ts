// The OpenAI Agents SDK. It reduces a tool's error to a stock string, so only `execute` itself can see the real one.
import { badOption } from '../errors.js';
import { peek } from '../outcome/peek.js';
import { parsedOrText } from '../outcome/text.js';
import { follow } from '../recorder/follow.js';
import { recordAgentFailure, recordAgentSuccess, recordStepLimit } from './agent.js';
import {
  BAD_INPUT,
  type CallRecorder,
  checkSetup,
  copyWith,
  DENIED,
  posingAs,
  recordPast,
  startTool,
  type StartedTool,
  toolEvent,
  type ToolOptions,
  toolOutcome,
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
function endingOnTimeout(call: StartedTool, signal: AbortSignal | undefined): StartedTool {
  function onAbort(): void {
    if (peek(signal?.reason, 'name') === 'ToolTimeoutError') call.end({ code: 'TIMEOUT', error: signal?.reason });
  }
  signal?.addEventListener('abort', onAbort);
  return {
    ...call,
    end(outcome) {
      signal?.removeEventListener('abort', onAbort);
      return call.end(outcome);
    },
  };
}

/** The SDK's `tool` function, making tools whose calls are recorded. */
export function recordTool<MakeTool extends (definition: never) => { name: string }>(
  recorder: CallRecorder,
  tool: MakeTool,
  options: ToolOptions = {},
): MakeTool {
  checkSetup(recorder, 'openai-agents', options);
  if (typeof tool !== 'function') throw badOption('tool', 'the tool function of @openai/agents', tool);

  function makeTool(definition: { execute: (...args: unknown[]) => unknown }): Tool {
    const execute = (...args: unknown[]): unknown => {
      const { toolCall, signal } = (args[2] ?? {}) as Details;
      if (toolCall) executedCalls.add(toolCall);
      const call = endingOnTimeout(
        startTool(recorder, toolEvent(made.name, args[0], toolCall?.callId, options)),
        signal,
      );
      const run = (): unknown => call.invoke(() => definition.execute(...args));
      return follow(call, run, (value) => ({ ...toolOutcome(made.name, value, options), value }));
    };
    const made: Tool = tool(copyWith(definition, { execute: posingAs(definition.execute, execute) }) as never);
    if (made.invoke) recordedTools.set(made.invoke, options);
    return made;
  }
  return makeTool as unknown as MakeTool;
}

/** The calls that the SDK refuses before `execute`: bad input, unknown tools and rejected approvals. */
function recordRefusals(recorder: CallRecorder, runner: Runner): void {
  const { config } = runner;
  const format = config.toolErrorFormatter;
  config.toolErrorFormatter = (refusal) => {
    const { kind, toolName, callId, defaultMessage } = refusal;
    recordPast(recorder, { tool: toolName, id: callId }, { code: REFUSAL_CODES[kind], error: defaultMessage });
    return format?.(refusal);
  };
  runner.on('agent_tool_end', (_context, _agent, tool, output, { toolCall }) => {
    const options = tool.invoke && recordedTools.get(tool.invoke);
    if (!options || !toolCall || executedCalls.has(toolCall)) return;
    // By default the SDK blanks the arguments that it refuses.
    const event = toolEvent(tool.name, parsedOrText(toolCall.arguments || undefined), toolCall.callId, options);
    recordPast(recorder, event, { code: output === 'aborted' ? 'CANCELLED' : BAD_INPUT, error: output });
  });
}

function recordModels(recorder: CallRecorder, runner: Runner): void {
  const { config } = runner;
  const provider = config.modelProvider;
  async function getModel(name?: string): Promise<unknown> {
    const model = await provider.getModel(name);
    recordModel(recorder, model, name || undefined);
    return model;
  }
  // Every other member stays with the provider, which may have private fields.
  config.modelProvider = new Proxy(provider, {
    get(target, key) {
      const member: unknown = key === 'getModel' ? getModel : Reflect.get(target, key);
      return typeof member === 'function' && key !== 'constructor' ? member.bind(target) : member;
    },
  });
  runner.on('agent_start', (_context, agent) => recordModel(recorder, agent.model || config.model));
}

/** A run ends at its step limit, or on a reply that the SDK cannot act on, by throwing. */
function recordEndings(recorder: CallRecorder, runner: Runner): void {
  const { run } = runner;
  function noteFailure(error: unknown): void {
    const name = peek(error, 'name');
    if (name === 'MaxTurnsExceededError') recordStepLimit(recorder, error);
    if (name === 'ModelBehaviorError') recordAgentFailure(recorder, { code: name, error });
  }
  async function recordedRun(...args: unknown[]): ReturnType<Runner['run']> {
    // A run that is resumed starts no agent anew.
    recordModel(recorder, peek(args[0], 'model'));
    try {
      const result = await Reflect.apply(run, runner, args);
      // The SDK itself handles the rejection of a streamed run's `completed`, so this hides none.
      if (result.completed) result.completed.then(() => recordAgentSuccess(recorder), noteFailure);
      else recordAgentSuccess(recorder);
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
  checkSetup(recorder, 'openai-agents');
  if (typeof runner?.on !== 'function') throw badOption('runner', 'a Runner', runner);
  for (const record of [recordRefusals, recordModels, recordEndings]) record(recorder, runner as unknown as Runner);
  return runner;
}
