// A framework's adapter and `recordFetch` may both see one model call. The adapter sees it first and opens it. If
// the request then passes through `recordFetch`, which knows more, that ends the same call in the adapter's place.
import type { Outcome } from '../../outcome/outcome.js';
import { internalsOf, type StartedCall } from '../../recorder/internals.js';
import type { StartEvent } from '../../recorder/types.js';
import type { CallRecorder } from '../calls.js';
import { trailOf } from '../http/claims.js';

interface Offer {
  trail: unknown;
  event: StartEvent;
  model?: string;
  run?: string;
  /** Missing once a request has taken it. */
  call?: StartedCall;
  isWithdrawn?: boolean;
}

export interface OfferedCall {
  heard(): void;
  /** Ends the call, unless a request has taken it over. */
  end(outcome: Outcome): void;
}

const MAX_OFFERS = 4096;

const OFFERS = Symbol.for('black-box-recorder.model-offers');
/** The offers that no request is answering now, oldest first. */
const offers = ((globalThis as { [OFFERS]?: Set<Offer> })[OFFERS] ??= new Set());

/** Starts a model call for a framework's adapter. */
export function offerModelCall(recorder: CallRecorder, event: StartEvent, model?: string): OfferedCall {
  const internals = internalsOf(recorder);
  const offer: Offer = {
    trail: trailOf(recorder),
    run: internals.runId?.(),
    event,
    model,
    call: internals.start(event),
  };
  if (offers.size >= MAX_OFFERS) offers.delete(offers.values().next().value!);
  offers.add(offer);
  return {
    heard: () => offer.call?.heard(),
    end(outcome) {
      offer.isWithdrawn = true;
      offers.delete(offer);
      offer.call?.end(outcome);
    },
  };
}

/** The call that an adapter has opened for a request to `model`, if there is one. */
export function takeOfferedCall(recorder: CallRecorder, model: string | undefined): StartedCall | undefined {
  if (offers.size === 0) return undefined;
  const [trail, run] = [trailOf(recorder), internalsOf(recorder).runId?.()];
  // Frameworks put a provider before the name, and not every request shows one.
  const isOfModel = (each: Offer): boolean => !each.model || !model || each.model.endsWith(String(model));
  const fitting = [...offers].filter((each) => each.trail === trail && isOfModel(each));
  const inRun = fitting.filter((each) => each.run === run);
  // A framework's callback may run outside the run that its request is made in.
  const candidates = inRun.length > 0 ? inRun : fitting.filter((each) => each.run === undefined);
  const offer = candidates.find(({ call }) => call) ?? candidates[0];
  if (!offer) return undefined;
  offers.delete(offer);
  const call = offer.call ?? internalsOf(recorder).start(offer.event);
  offer.call = undefined;
  return {
    ...call,
    end(outcome) {
      // The SDK may retry, and the retry must have the same tool to count as a recovery.
      if (!outcome?.ok && !offer.isWithdrawn) offers.add(offer);
      return call.end(outcome);
    },
  };
}
