// What the adapters of agent frameworks record besides tools: the model's calls, and how a run of the agent ends.
import type { ModelUse } from '../chain/entry.js';
import { outcomeOfFinish } from '../outcome/finish.js';
import type { Outcome } from '../outcome/outcome.js';
import type { StartedCall } from '../recorder/internals.js';
import { type CallRecorder, recordPast } from './calls.js';
import { offerModelCall } from './models/offer.js';

export type ModelCall = Pick<StartedCall, 'heard' | 'end'>;

const AGENT = { tool: 'agent' };
const UNRECORDED: ModelCall = { heard() {}, end: () => ({ n: null }) };

/** The recorders whose last line for the agent is a failure. */
const failing = new WeakSet<CallRecorder>();

/** `name` is the model's, and `messages` is how many the prompt has. */
export function startModelCall(recorder: CallRecorder, name: unknown, messages?: number): ModelCall {
  const model = typeof name === 'string' ? name : undefined;
  const event = { tool: 'model', args: { model }, model: { name: model, messages } };
  try {
    const call = offerModelCall(recorder, event, model);
    return {
      heard: call.heard,
      end(outcome = {}) {
        call.end({ ...outcome, model: { ...event.model, ...outcome.model } });
        return { n: null };
      },
    };
  } catch {
    // A strict recorder stops tools, which change things. Asking a model does not.
    return UNRECORDED;
  }
}

export function outcomeOfReply(model: ModelUse): Outcome {
  return {
    ...outcomeOfFinish(model.finish),
    model: { ...model, calls: model.calls?.length ? model.calls : undefined },
  };
}

export function recordStepLimit(recorder: CallRecorder, error: unknown): void {
  recordAgentFailure(recorder, { code: 'STEP_LIMIT', error });
}

export function recordAgentFailure(recorder: CallRecorder, outcome: Outcome): void {
  failing.add(recorder);
  recordPast(recorder, AGENT, { ok: false, ...outcome });
}

/** A run that ends well writes a line only after one that did not, where it shows the recovery. */
export function recordAgentSuccess(recorder: CallRecorder): void {
  if (failing.delete(recorder)) recordPast(recorder, AGENT, { ok: true });
}
