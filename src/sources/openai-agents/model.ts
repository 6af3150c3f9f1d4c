// The SDK has no event for a model's call, and takes the model from the agent, so the model itself is changed.
import type { ModelUse } from '../../chain/entry.js';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { peek } from '../../outcome/peek.js';
import { follow } from '../../recorder/tap/follow.js';
import { outcomeOfReply, startModelCall } from '../agent.js';
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import { followIterable } from '../iterable.js';

interface Response {
  usage?: Pick<ModelUse, 'inputTokens' | 'outputTokens'>;
  output?: { type?: string; name?: string }[];
  requestId?: string;
  responseId?: string;
  /** The API's own reply, of chat completions or of Responses. */
  providerData?: { status?: string; incomplete_details?: { reason?: string }; choices?: { finish_reason?: string }[] };
}

interface StreamEvent {
  type: string;
  response?: Response;
  /** Of the type `model`: the API's own event. */
  event?: Response['providerData'];
}

interface Model {
  getResponse(request: unknown): Promise<Response>;
  getStreamedResponse(request: unknown): AsyncIterable<StreamEvent>;
}

/** A model is changed once, and records to the recorder of the runner that used it last. */
const targets = new WeakMap<Model, { tap: Tap; name: unknown }>();

function finishOf(data: Response['providerData']): string | undefined {
  return data?.choices?.[0]?.finish_reason ?? data?.incomplete_details?.reason ?? data?.status;
}

function outcomeOf({ usage, output = [], requestId, responseId, providerData }: Response, finish?: string): Outcome {
  return outcomeOfReply({
    inputTokens: usage?.inputTokens,
    outputTokens: usage?.outputTokens,
    finish: finishOf(providerData) ?? finish,
    requestId: requestId ?? responseId,
    calls: output.flatMap(({ type, name }) => (type?.endsWith('_call') ? (name ?? type) : [])),
  });
}

function followEvents(call: OpenCall, events: AsyncIterable<StreamEvent>): AsyncIterable<StreamEvent> {
  let finish: string | undefined;
  function note({ type, event, response }: StreamEvent): void {
    call.heard();
    finish = finishOf(event) ?? finish;
    if (type === 'response_done') call.end(outcomeOf(response!, finish));
  }
  return followIterable(events, {
    onItem: (event) => quietly(() => note(event)),
    onEnd: () => call.end({ code: 'STREAM_INCOMPLETE' }),
    onError: (error) => call.reject(error),
    onLeft: () => call.end({ code: 'CANCELLED' }),
  });
}

/** Makes `given` record its calls, if it is a model and not a model's name. */
export function recordModel(tap: Tap, given: unknown, name: unknown = peek(given, '_model')): void {
  const model = given as Model;
  if (typeof model?.getResponse !== 'function') return;
  const wasChanged = targets.has(model);
  targets.set(model, { tap, name });
  if (wasChanged) return;

  const { getResponse, getStreamedResponse } = model;
  function start(request: unknown): OpenCall {
    const { tap, name } = targets.get(model)!;
    const input = peek(request, 'input');
    return startModelCall(tap, name, Array.isArray(input) ? input.length : 1);
  }
  const recorded: Model = {
    getResponse: (request) => follow(start(request), () => getResponse.call(model, request), outcomeOf),
    getStreamedResponse(request) {
      const events = getStreamedResponse.call(model, request);
      return followEvents(start(request), events);
    },
  };
  // A frozen model is left as it is.
  for (const [key, value] of Object.entries(recorded))
    Reflect.defineProperty(model, key, { value, writable: true, configurable: true });
}
