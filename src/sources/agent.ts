// What the adapters of agent frameworks record besides tools: the model's calls, and how a run of the agent ends.
import type { ModelUse } from '../chain/entry.js';
import { quietly } from '../errors.js';
import { type Finish, outcomeOfFinish } from '../outcome/finish.js';
import type { Outcome } from '../outcome/outcome.js';
import { tapOf } from '../recorder/tap/tap.js';
import type { OpenCall, Tap } from '../recorder/tap/types.js';

const AGENT = { tool: 'agent' };
const NOWHERE = { begin: () => ({ n: null, end: () => ({ n: null }) }), record: () => ({ n: null }) };

/** The taps whose last line for the agent is a failure. */
const failing = new WeakSet<Tap>();

/** `name` is the model's, and `messages` is how many the prompt has. A request that is recorded takes the call over. */
export function startModelCall(tap: Tap, name: unknown, messages?: number): OpenCall {
  const model = { name: typeof name === 'string' ? name : undefined, messages };
  const complete = (outcome: Outcome): Outcome => ({ ...outcome, model: { ...model, ...outcome.model } });
  const start = { tool: 'model', args: { model: model.name }, model, complete };
  try {
    const call = tap.call(start);
    call.expect({ layer: 'model', name: model.name, group: 'model' });
    return call;
  } catch {
    // A strict recorder stops tools, which change things. Asking a model does not.
    return tapOf(NOWHERE).call(start);
  }
}

export function outcomeOfReply(model: ModelUse, end: Finish): Outcome {
  const calls = model.calls?.length ? model.calls : undefined;
  return { ...outcomeOfFinish(end), model: { ...model, finish: end.finish ?? end.otherFinish, calls } };
}

/** A framework may throw at a reply that it cannot use. What `read` makes of that reply then says more than the error. */
export function failModelCall(call: OpenCall, error: unknown, read: () => Outcome): void {
  let outcome: Outcome | undefined;
  quietly(() => (outcome = read()));
  call.reject(error, outcome?.ok === false ? outcome : undefined);
  call.wake(error);
}

export function recordStepLimit(tap: Tap, error: unknown): void {
  recordAgentFailure(tap, { code: 'STEP_LIMIT', error });
}

export function recordAgentFailure(tap: Tap, outcome: Outcome): void {
  failing.add(tap);
  tap.record({ ...AGENT, ok: false, ...outcome });
}

/** A run that ends well writes a line only after one that did not, where it shows the recovery. */
export function recordAgentSuccess(tap: Tap): void {
  if (failing.delete(tap)) tap.record({ ...AGENT, ok: true });
}
