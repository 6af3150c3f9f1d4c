// Gives the bot its answers in the recorded order. An answer waits for all that came before it in the recording:
// earlier answers, the bot's earlier calls, and those of its timers that had fired. It never waits for the clock.
import { monotonicMs, setImmediate, setTimeout } from '../clock.js';
import { type Moment, TICK_MS } from './results/records.js';
import type { BotTimer, BotTimers, RunTime } from './bot-timers.js';
import type { Answer, Asking, Recording, RunEvent } from './recording.js';

export interface SchedulerHost {
  deliver(answer: Answer): void;
  /** A call that the bot is waiting for, and that the recording has no more of. */
  unanswerable(): Asking | undefined;
  /** Nothing more can happen. `awaited` is the recorded call that the bot did not get to. */
  onStall(awaited: Asking | undefined): void;
}

const POLL_MS = 2;
/** How long a bot may take beyond its recorded time, before it counts as not coming. */
const GRACE_MS = 100;
/** How long a bot is waited for on top of that, if it has nothing else to wait for or has set a timer that is new. */
const PATIENCE_MS = 2000;
/** For a timer that is new, or for work that is not recorded, however long that took in the recorded run. */
const MAX_WAIT_MS = 60_000;
const MAX_NESTED_DELIVERIES = 500;

const isAnswer = (event: RunEvent): event is Answer => 'to' in event;

/** Surely so: the first tick after a timer is set may come at once, and the last may overtake a timer just due. */
function hadFired({ setAt, delayMs }: BotTimer, [, , ticks]: Moment): boolean {
  return (ticks - setAt.ticks - 2) * TICK_MS > delayMs;
}

export class Scheduler {
  readonly #host: SchedulerHost;
  readonly #timers: BotTimers;
  readonly #events: RunEvent[];
  readonly #threwAt: Moment | undefined;
  readonly #asked = new Set<Asking>();
  /** The answers that were passed over, since their call had not been made. */
  readonly #passedOver = new Map<Asking, Answer[]>();
  /** By an event's order: the answer that came within microtasks of it. */
  readonly #closeAfter = new Map<number, RunEvent>();
  #deliveredAtOnce = 0;
  #next = 0;
  /** The latest recorded moment that the rerun has reached, and when it last got anywhere. */
  #reached: Moment = [-1, 0, 0];
  #progressMs = monotonicMs();
  /** Counts the turns that were planned. Only the latest is taken. */
  #plan = 0;
  #patienceMs = PATIENCE_MS;
  #isWaiting = false;
  #isStopped = false;

  constructor({ events, threwAt }: Recording, timers: BotTimers, host: SchedulerHost) {
    this.#events = [...events];
    for (const event of events) if (event.at[3] !== undefined) this.#closeAfter.set(event.at[3], event);
    this.#threwAt = threwAt;
    this.#timers = timers;
    this.#host = host;
  }

  start(): void {
    this.noteProgress();
    this.#planTurn(setImmediate);
  }

  /** The bot has made this recorded call or capture. */
  noteAsked(asking: Asking): void {
    this.#asked.add(asking);
    this.#events.splice(this.#next, 0, ...(this.#passedOver.get(asking) ?? []));
    this.#reach(asking.at);
    if (this.#isWaiting) this.#planTurn(setImmediate);
    this.#deliverCloseAfter(asking);
  }

  /** The bot has made a call that the test answers, or got that answer. */
  noteProgress(): void {
    this.#progressMs = monotonicMs();
  }

  /** The bot uses something that `allow` names, which may take longer than it did. */
  noteRealWork(): void {
    this.#patienceMs = MAX_WAIT_MS;
    this.noteProgress();
  }

  stop(): void {
    this.#isStopped = true;
  }

  #reach(moment: Moment): void {
    if (moment[0] > this.#reached[0]) this.#reached = moment;
    this.noteProgress();
  }

  #planTurn(schedule: (turn: () => void) => unknown, isWaiting = false): void {
    const plan = ++this.#plan;
    this.#isWaiting = isWaiting;
    schedule(() => plan === this.#plan && !this.#isStopped && this.#turn());
  }

  #turn(): void {
    const idleMs = monotonicMs() - this.#progressMs;
    const now: RunTime = { ms: this.#reached[1] + idleMs, ticks: this.#reached[2] + idleMs / TICK_MS };
    const timers = this.#timers.pending(now);
    for (let event; (event = this.#events[this.#next]); this.#next++) {
      if (isAnswer(event) && this.#asked.has(event.to)) {
        return timers.some((timer) => hadFired(timer, event.at)) ? this.#wait() : this.#deliver(event);
      }
      if (isAnswer(event)) this.#passOver(event);
      else if (!this.#asked.has(event) && !this.#isLeftOut(event, timers, idleMs)) break;
    }
    const awaited = this.#events[this.#next] as Asking | undefined;
    if (this.#hasAnswersReady() || !this.#isStalled(awaited?.at ?? this.#threwAt, timers, idleMs)) this.#wait();
    else this.#host.onStall(awaited);
  }

  #deliver(answer: Answer): void {
    this.#next++;
    this.#reach(answer.at);
    this.#host.deliver(answer);
    this.#planTurn(setImmediate);
    this.#deliverCloseAfter(answer);
  }

  /** A call that settled within microtasks of `event` must do so again, or the bot's code runs in another order. */
  #deliverCloseAfter(event: RunEvent): void {
    const answer = this.#closeAfter.get(event.at[0]);
    if (!answer) return;
    // Thousands of calls may have settled at once, and the stack must unwind among them.
    afterMicrotasks(answer.at[4] || Number(++this.#deliveredAtOnce % MAX_NESTED_DELIVERIES === 0), () => {
      while (this.#asked.has(this.#events[this.#next] as Asking)) this.#next++;
      if (!this.#isStopped && this.#events[this.#next] === answer) this.#turn();
    });
  }

  #wait(): void {
    this.#planTurn((turn) => this.#timers.forget(setTimeout(turn, POLL_MS)), true);
  }

  #passOver(answer: Answer): void {
    const answers = this.#passedOver.get(answer.to) ?? [];
    this.#passedOver.set(answer.to, answers);
    answers.push(answer);
  }

  #hasAnswersReady(): boolean {
    for (let index = this.#next; index < this.#events.length; index++) {
      const event = this.#events[index]!;
      if (isAnswer(event) && this.#asked.has(event.to)) return true;
    }
    return false;
  }

  /** How long the recorded run took from where the rerun is to `moment`. */
  #gapMs(moment: Moment | undefined): number {
    return moment ? Math.max(0, moment[1] - this.#reached[1]) : 0;
  }

  #mayLeadTo(moment: Moment | undefined, timers: BotTimer[]): boolean {
    return timers.some(({ setAt, delayMs }) => moment && setAt.ms + delayMs <= moment[1] + GRACE_MS);
  }

  /** A changed bot may no longer make a recorded call, and the answers behind that must not wait for ever. */
  #isLeftOut({ at }: Asking, timers: BotTimer[], idleMs: number): boolean {
    const isOverdue = idleMs > Math.min(this.#gapMs(at), PATIENCE_MS) + GRACE_MS;
    return isOverdue && !this.#mayLeadTo(at, timers) && this.#hasAnswersReady();
  }

  #isStalled(awaited: Moment | undefined, timers: BotTimer[], idleMs: number): boolean {
    if (this.#mayLeadTo(awaited, timers)) return false;
    const isBlocked = this.#host.unanswerable() !== undefined;
    const gapMs = this.#gapMs(awaited);
    if (
      idleMs <=
      (isBlocked ? Math.min(gapMs, PATIENCE_MS) : Math.min(gapMs, MAX_WAIT_MS) + this.#patienceMs) + GRACE_MS
    )
      return false;
    // A fix may add a backoff or a timeout. But a client's ten-minute timeout on a blocked call is not worth the wait.
    const latestMs = this.#reached[1] + (isBlocked ? PATIENCE_MS : MAX_WAIT_MS);
    return !timers.some(({ setAt, delayMs }) => setAt.ms + delayMs <= latestMs + GRACE_MS);
  }
}

function afterMicrotasks(count: number, action: () => void): void {
  if (count === 0) action();
  else void Promise.resolve().then(() => afterMicrotasks(count - 1, action));
}
