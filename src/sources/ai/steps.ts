// The tool calls that reach no `execute`, which only a step shows.
import type { Outcome } from '../../outcome/outcome.js';
import type { Tap } from '../../recorder/tap/types.js';
import { peek } from '../../outcome/peek.js';
import {
  BAD_INPUT,
  type CallRecorder,
  setUp,
  DENIED,
  toolEvent,
  type ToolOptions,
  toolOutcome,
  UNKNOWN_TOOL,
} from '../calls.js';

export interface Message {
  role: string;
  content: unknown;
}

export interface Step {
  readonly stepNumber?: number;
  readonly content: readonly { type: string }[];
  readonly response?: { readonly messages: readonly Message[] };
}

interface ToolPart {
  type: string;
  toolName: string;
  toolCallId: string;
  input?: unknown;
  output?: unknown;
  error?: unknown;
  invalid?: boolean;
  providerExecuted?: boolean;
  /** These three are of an answer to a request for approval. */
  approved?: boolean;
  reason?: string;
  toolCall?: ToolPart;
}

function outcomeOutsideExecute(part: ToolPart, options: ToolOptions): Outcome | undefined {
  const { type, error } = part;
  if (type === 'tool-approval-response') return part.approved ? undefined : { code: DENIED, error: part.reason };
  if (type === 'tool-call' && part.invalid && !part.providerExecuted)
    return { code: peek(error, 'name') === 'AI_NoSuchToolError' ? UNKNOWN_TOOL : BAD_INPUT, error };
  if (!part.providerExecuted) return undefined;
  if (type === 'tool-error') return { ok: false, error };
  return type === 'tool-result' ? toolOutcome(part.toolName, part.output, options) : undefined;
}

function recordPart(tap: Tap, part: ToolPart, outcome: Outcome | undefined, options: ToolOptions): void {
  const { toolName, input, toolCallId } = part.toolCall ?? part;
  if (outcome) tap.record({ ...toolEvent(toolName, input, toolCallId, options), ...outcome });
}

export function recordContent(tap: Tap, { content }: Step, options: ToolOptions): void {
  for (const part of content as ToolPart[]) recordPart(tap, part, outcomeOutsideExecute(part, options), options);
}

/** The SDK answers the calls that a user has denied in one message, before the first step. */
export function recordDenials(tap: Tap, message: Message | undefined, options: ToolOptions): void {
  for (const part of message?.role === 'tool' ? (message.content as ToolPart[]) : []) {
    if (peek(part.output, 'type') === 'execution-denied')
      recordPart(tap, part, { code: DENIED, error: peek(part.output, 'reason') }, options);
  }
}

/** For `onStepFinish`. Records the calls that reach no `execute`: invalid, denied, or run by the provider. */
export function recordStep(recorder: CallRecorder, step: Step, options: ToolOptions = {}): void {
  const tap = setUp(recorder, 'ai', options);
  // Version 6 puts that message before the first step's own. Version 7 shows it only with `include.requestMessages`.
  const request = peek(peek(step, 'request'), 'messages') as Message[] | undefined;
  if (step.stepNumber === 0) recordDenials(tap, request?.at(-1) ?? step.response?.messages[0], options);
  recordContent(tap, step, options);
}
