// One rerun: it takes the bot's calls from its recorder, and answers them from the recording.
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import { BlackboxError } from '../errors.js';
import { setImmediate } from '../clock.js';
import { type AnsweredCall, answeredBy, type Answerer, type CallArgs, type RealRequest } from './results/exchange.js';
import type { Flattened } from './results/records.js';
import { currentRerun } from './slot.js';
import { createRedactor, type Redactor } from '../fields/redactor.js';
import { BotTimers } from './bot-timers.js';
import { allowAdvice, type Attempt, attemptOfRequest, isAllowed } from './guard/attempt.js';
import type { Gate } from './guard/owner.js';
import { Matcher, type Request, showRequest } from './matcher.js';
import type { RerunOptions } from './options.js';
import { PendingCall } from './pending-call.js';
import type { Answer, Asking, Recording } from './recording.js';
import { revive, unkeptKind } from './revive.js';
import { Scheduler } from './scheduler.js';

/** After a failure the bot's calls are rejected, so that it can clean up. One that retries for ever is then left. */
const MAX_CALLS_AFTER_FAILURE = 100;

/** Set while a request that `allow` names is sent, so that the layers below do not try to answer it again. */
const passing = new AsyncLocalStorage<true>();

export class RerunSession implements Answerer, Gate {
  readonly #recording: Recording;
  readonly #onMiss: RerunOptions['onMiss'];
  readonly #allow: readonly string[];
  readonly #matcher: Matcher;
  readonly #timers: BotTimers;
  readonly #scheduler: Scheduler;
  readonly #calls = new Map<Asking, PendingCall>();
  #redactor: Redactor | undefined;
  #onFailure: ((failure: BlackboxError) => void) | undefined;
  #failure: BlackboxError | undefined;
  #callsAfterFailure = 0;
  #isOver = false;

  constructor(recording: Recording, options: RerunOptions) {
    this.#recording = recording;
    this.#onMiss = options.onMiss;
    this.#allow = options.allow ?? [];
    this.#matcher = new Matcher(recording, options.ignore ?? []);
    this.#timers = new BotTimers(() => currentRerun() === this);
    this.#scheduler = new Scheduler(recording, this.#timers, {
      deliver: (answer) => this.#deliver(answer),
      unanswerable: () => this.#unanswerable(),
      onStall: (awaited) => this.#onStall(awaited),
    });
  }

  get failure(): BlackboxError | undefined {
    return this.#failure;
  }

  get isPassing(): boolean {
    return passing.getStore() === true;
  }

  /** Settles as `fn` does, unless the rerun fails first. */
  async run(fn: (input: unknown) => unknown): Promise<unknown> {
    if (this.#failure) throw this.#failure;
    this.#scheduler.start();
    try {
      return await new Promise((resolve, reject) => {
        this.#onFailure = reject;
        Promise.resolve(fn(this.#revive(this.#recording.input, "the run's input"))).then(resolve, reject);
      });
    } finally {
      this.#end();
    }
  }

  refusalOf(attempt: Attempt, isCertain: boolean): Error | undefined {
    if (isAllowed(attempt, this.#allow)) return void this.#scheduler.noteRealWork();
    const problem = isCertain
      ? `The bot tried to ${attempt.action}, and its snapshot has no answer for that.`
      : `Something tried to ${attempt.action} beside a rerun. It may be the bot, through a queue or a shared connection.`;
    const refusal = new BlackboxError('BLACKBOX_DIVERGED', `${problem} ${allowAdvice(attempt)}`);
    if (isCertain || !attempt.isRoutine) this.#failWith(refusal);
    return refusal;
  }

  /** For a request that has passed no recorder, and so no redactor. */
  answerRequest(tool: string, read: CallArgs): AnsweredCall {
    const redact = { args: this.#recording.hasDigests ? ('digest' as const) : undefined };
    return answeredBy(this, (this.#redactor ??= createRedactor({ key: randomBytes(32), redact })), tool, read);
  }

  answer(tool: string, args: unknown, encodeArgs: () => string | Promise<string>, real?: RealRequest): AnsweredCall {
    const call = new PendingCall((why) => this.#fail('BLACKBOX_DIVERGED', why));
    if (real && this.isPassing) {
      call.resolve(new Promise((resolve) => resolve(real.send())));
      return call;
    }
    const match = (text: string, given: unknown): void =>
      this.#match({ kind: 'call', name: tool, args: text }, given, call, real);
    const refuse = (): void => {
      const problem = `The bot called ${JSON.stringify(tool)} with arguments too large or too deep to have been kept.`;
      call.reject(this.#fail('BLACKBOX_END_OF_RUN', problem));
    };
    try {
      const json = encodeArgs();
      if (typeof json === 'string') match(json, args);
      else Promise.all([json, args]).then((read) => match(...read), refuse);
    } catch {
      refuse();
    }
    return call;
  }

  capture(name: string): unknown {
    if (this.#failure) throw this.#failure;
    const request: Request = { kind: 'capture', name, args: '{}' };
    const asking = this.#matcher.take(request);
    if (!asking?.outcome) return this.#answerMiss(request, undefined);
    this.#scheduler.noteAsked(asking);
    return this.#outcomeOf(asking);
  }

  /** Calls that the bot leaves behind, or makes later, stay unanswered: their functions must still not run. */
  #end(): void {
    this.#isOver = true;
    this.#scheduler.stop();
    this.#timers.stop();
  }

  #match(request: Request, args: unknown, call: PendingCall, real?: RealRequest): void {
    if (this.#failure && this.#callsAfterFailure++ < MAX_CALLS_AFTER_FAILURE) {
      setImmediate(() => call.reject(this.#failure));
    }
    if (this.#isOver) return;
    const asking = this.#matcher.take(request);
    if (asking) {
      this.#calls.set(asking, call);
      return this.#scheduler.noteAsked(asking);
    }
    // In a later turn of the event loop, so that a bot that loops over such a call cannot starve the test's timers.
    new Promise((resolve) => resolve(this.#answerMiss(request, args, real))).then(
      (value) => setImmediate(() => (this.#scheduler.noteProgress(), call.resolve(value))),
      (error) => setImmediate(() => (this.#scheduler.noteProgress(), call.reject(error))),
    );
  }

  #answerMiss(request: Request, args: unknown, real?: RealRequest): unknown {
    const { isCut, threwAt } = this.#recording;
    const made = `The bot called ${showRequest(request)}`;
    const attempt = real && attemptOfRequest(real.method, real.url);
    const maySend = real && (!attempt || isAllowed(attempt, this.#allow));
    if (isCut && this.#matcher.isUsedUp && !maySend)
      throw this.#fail('BLACKBOX_END_OF_RUN', `${made}, and ${this.#whyNoMore()}.`);
    this.#scheduler.noteProgress();
    const answer = this.#onMiss?.({ tool: request.name, args });
    if (answer !== undefined) return answer;
    if (maySend) return passing.run(true, real.send);
    const advice = `If the call is new on purpose, answer it in \`onMiss\`.${attempt ? ` ${allowAdvice(attempt)}` : ''}`;
    if (!attempt && !threwAt && this.#matcher.isUsedUp) {
      throw this.#fail('BLACKBOX_END_OF_RUN', `${made}, and ${this.#whyNoMore()}. ${advice}`);
    }
    const explanation = this.#matcher.explainMiss(request);
    throw this.#fail('BLACKBOX_DIVERGED', `${made}, which matches no recorded call.\n${explanation}\n${advice}`);
  }

  #deliver(answer: Answer): void {
    const call = this.#calls.get(answer.to)!;
    try {
      if (answer.kind === 'outcome') call.resolve(this.#outcomeOf(answer.to));
      else if (answer.kind === 'chunk') call.addChunk(answer.bytes);
      else if ('end' in answer.end) call.endBody();
      else call.reject(this.#revive(answer.end.error, `the error of ${showRequest(answer.to)}`));
    } catch (error) {
      call.reject(error);
    }
  }

  /** Returns the recorded value, or throws the recorded error. */
  #outcomeOf(asking: Asking): unknown {
    const outcome = asking.outcome!;
    if ('error' in outcome) throw this.#revive(outcome.error, `the error of ${showRequest(asking)}`);
    return this.#revive(outcome.value, `the result of ${showRequest(asking)}`);
  }

  #revive(flattened: Flattened, place: string): unknown {
    const onUnkept = (what: string): void => {
      // The test itself may look at such a value afterwards, if only to print it.
      if (this.#isOver) return;
      const advice = 'Record a call that returns plain data, and use recordFetch for a Response.';
      throw this.#fail(
        'BLACKBOX_END_OF_RUN',
        `The bot needs ${what} from ${place}, which could not be kept. ${advice}`,
      );
    };
    const value = revive(flattened, onUnkept);
    const kind = unkeptKind(value);
    if (kind) onUnkept(kind);
    return value;
  }

  #unanswerable(): Asking | undefined {
    for (const [asking, call] of this.#calls) if (call.isAwaited) return asking;
    return undefined;
  }

  #whyNoMore(): string {
    if (this.#recording.isCut) return "the recording was cut before that, at the limit of a run's results";
    return this.#recording.threwAt ? 'the recorded run threw before that' : 'the recording ends before that';
  }

  #onStall(awaited: Asking | undefined): void {
    const blocked = this.#unanswerable();
    if (blocked) {
      const what = blocked.outcome ? 'more of the body of' : 'the end of';
      const why = this.#recording.isCut ? this.#whyNoMore() : 'it never ended in the recorded run';
      this.#fail('BLACKBOX_END_OF_RUN', `The bot waits for ${what} ${showRequest(blocked)}, and ${why}.`);
    } else {
      const waits = 'The bot waits for something that is not a recorded call';
      if (awaited) this.#fail('BLACKBOX_DIVERGED', `${waits}. The recorded run went on to ${showRequest(awaited)}.`);
      else this.#fail('BLACKBOX_END_OF_RUN', `${waits}, and the recording holds nothing more.`);
    }
  }

  #fail(code: 'BLACKBOX_DIVERGED' | 'BLACKBOX_END_OF_RUN', message: string): BlackboxError {
    const failure = this.#failure ?? new BlackboxError(code, message);
    if (!this.#isOver) this.#failWith(failure);
    return failure;
  }

  /** The first failure is the rerun's, whatever the bot makes of it. */
  #failWith(failure: BlackboxError): void {
    if (this.#failure) return;
    this.#failure = failure;
    if (this.#isOver) return;
    this.#onFailure?.(failure);
    this.#end();
    for (const call of this.#calls.values()) call.reject(failure);
  }
}
