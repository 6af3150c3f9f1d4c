// What each hook event writes.
import type { OpenCall } from '../../chain/entry.js';
import { isObject } from '../../chain/json.js';
import {
  denial,
  evidentFailure,
  interruption,
  type Outcome,
  textOf,
  toolError,
  TURN_INTERRUPTED,
  UNKNOWN,
} from '../calls.js';
import type { Payload } from '../payload.js';
import { problemOf } from '../sessions/problems.js';
import { stoppedOutcome, tailLines } from '../transcript-tail.js';
import { endSession, failTurn, noteAnswer } from './endings.js';
import type { SessionCalls } from './session-calls.js';
import { forgetPrompts, lastPrompted, notePrompt, promptedLines } from './prompts.js';

type Handler = (session: SessionCalls, payload: Payload) => void;

const SUBAGENT_TOOLS = new Set(['Agent', 'Task', 'Skill']);

function endFailed(session: SessionCalls, payload: Payload): void {
  const failure = payload.is_interrupt === true ? interruption : toolError;
  session.end(payload, () => ({ ...failure(textOf(payload.error)), ms: payload.duration_ms }));
}

/** A batch has no error flag, so text that may be a tool's output is never taken for a message. */
function outcomeInBatch(session: SessionCalls, response: unknown, start: OpenCall | undefined): Outcome {
  const text = textOf(response);
  const failure = evidentFailure(text);
  if (failure || !start) return failure ?? UNKNOWN;
  // It was asked about, and no hook saw it run. That shows a refusal, unless a hook was lost.
  const wasRefused = promptedLines(session).includes(start.n) && !problemOf(session.core.store.dir, start.at);
  return wasRefused ? denial('Permission was asked for, and the call did not run.') : UNKNOWN;
}

function endBatch(session: SessionCalls, { tool_calls, agent_id }: Payload): void {
  const calls = Array.isArray(tool_calls) ? tool_calls.filter(isObject) : [];
  // Beside a subagent that filled the ring, a call's lines may be gone by now.
  const mayBeGone = calls.length > 1 && session.hasWrapped;
  for (const call of calls.filter(({ tool_use_id }) => tool_use_id !== undefined)) {
    session.end({ ...call, agent_id }, (start) => {
      const neverBegan = textOf(call.tool_response).startsWith('<tool_use_error>');
      return start || neverBegan || !mayBeGone ? outcomeInBatch(session, call.tool_response, start) : undefined;
    });
  }
}

/** Other agents may work on in the background, so only the calls of the event's own agent end with it. */
function ownCalls(session: SessionCalls, open: OpenCall[], { agent_id }: Payload): OpenCall[] {
  const { agent } = session.describe({ agent_id });
  return open.filter((call) => call.agent === agent);
}

/** The calls of subagents that `own` are waiting for. No event names a subagent's parent, but it begins after it. */
function awaitedCalls(session: SessionCalls, open: OpenCall[], own: OpenCall[]): OpenCall[] {
  const parent = own.find(({ tool }) => SUBAGENT_TOOLS.has(tool));
  if (!parent) return [];
  const earlier = new Set(session.trail().entries.flatMap(({ n, agent }) => (n < parent.n ? [agent] : [])));
  return open.filter(({ n, agent }) => n > parent.n && agent !== parent.agent && !earlier.has(agent));
}

function interrupt(session: SessionCalls, payload: Payload): void {
  const open = session.openCalls();
  const own = ownCalls(session, open, payload);
  const rejected = payload.reason === 'permission_denied' ? (lastPrompted(session, open) ?? own.at(-1)) : undefined;
  if (rejected) session.endOpen(rejected, denial('Rejected at the permission prompt.'));
  for (const call of [...awaitedCalls(session, open, own), ...own].filter((call) => call !== rejected)) {
    const ms = Math.max(0, Date.now() - Date.parse(call.at));
    session.endOpen(call, { ...interruption(TURN_INTERRUPTED), ms });
  }
}

/** A client with no `Interrupt` hook leaves open the calls that the user stopped. Its transcript says how they ended. */
function endStopped(session: SessionCalls, { transcript_path }: Payload): void {
  const open = session.openCalls();
  const lines = open.length > 0 ? tailLines(transcript_path) : [];
  const outcomes = new Map(open.map((call) => [call, stoppedOutcome(lines, call.id)]));
  const stopped = open.filter((call) => outcomes.get(call));
  const awaited = awaitedCalls(session, open, stopped).filter((call) => stopped.every(({ n }) => n !== call.n));
  for (const call of awaited) session.endOpen(call, interruption(TURN_INTERRUPTED));
  for (const call of stopped) session.endOpen(call, outcomes.get(call)!);
}

/** A call that outlasts its turn has lost its outcome. Left open, it would be blamed for a later crash. */
function endTurn(session: SessionCalls, payload: Payload): void {
  const open = session.openCalls();
  const own = ownCalls(session, open, payload);
  for (const call of own) session.endOpen(call, UNKNOWN);
  if (own.length === open.length) forgetPrompts(session);
}

export const HANDLERS = new Map<unknown, Handler>(
  Object.entries<Handler>({
    // Opening the ring is what makes a session live.
    SessionStart: () => {},
    PreToolUse: (session, payload) => session.begin(payload),
    PermissionRequest: notePrompt,
    PermissionDenied: (session, payload) => session.end(payload, () => denial(textOf(payload.reason))),
    PostToolUse: (session, payload) => session.end(payload, () => ({ ok: true, ms: payload.duration_ms })),
    PostToolUseFailure: endFailed,
    PostToolBatch: endBatch,
    Interrupt: interrupt,
    Stop(session, payload) {
      endStopped(session, payload);
      endTurn(session, payload);
      noteAnswer(session);
    },
    SubagentStop: (session, payload) => void (payload.agent_id && endTurn(session, payload)),
    StopFailure: failTurn,
    SessionEnd(session, payload) {
      endStopped(session, payload);
      endSession(session, payload);
    },
  }),
);
