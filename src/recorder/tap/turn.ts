// Knows which call's end began the present turn of the event loop.
import { nextTick, setImmediate, setTimeout } from '../../clock.js';
import type { Line } from '../../ring/writer/backlog.js';
import { framesIn, type Stack, takeStack } from '../../stacks.js';

/** The lines of one call. A plain `record` is its own start. */
export interface CallLines {
  start: Pick<Line, 'n'> | undefined;
  result?: Line;
  open?: { endUnread?: () => void };
  /** For a brief call: where its start line would have stood, between the `n` of two lines. */
  beganAfter?: number;
}

/**
 * A turn is over when its ticks and microtasks have run out, which Node tells nobody. So it is taken to last for so
 * many rounds of both. A stream needs a few to pass on its end.
 */
const ROUNDS_AFTER_FAILURE = 32;

/** From a tick of ours down to the function of Node that runs the timers or the immediates. */
const FRAMES_UNDER_TICK = 4;

const settled = Promise.resolve();

/** Node runs ticks and reports rejections between two timers, between two immediates, or after any other callback. */
function phaseOf(stack: Stack): 'timers' | 'immediates' | 'other' {
  const text = framesIn(stack)
    .map((frame) => frame.text)
    .join();
  if (/\b(listOnTimeout|processTimers)\b/.test(text)) return 'timers';
  return /\bprocessImmediate\b/.test(text) ? 'immediates' : 'other';
}

export class Turn {
  /** Absent if no call woke the bot, or if several did. */
  #call: CallLines | undefined;
  /** The first and the last line of the calls that have ended in this turn. */
  #firstN = 0;
  #lastN = 0;
  #roundsLeft = 0;
  #willForget = false;
  #lastRound: Stack | undefined;

  /** Call it just before the bot hears of the call's end. */
  wake(call: CallLines): void {
    const firstN = call.beganAfter ?? call.start?.n ?? 0;
    const lastN = call.result?.n ?? firstN;
    const isNewTurn = this.#roundsLeft === 0;
    const [waker, ended] = [this.#call?.result?.fields, call.result?.fields];
    // Other work that the bot did within the turn does not change what began it.
    if (!isNewTurn && waker?.ok === false && ended?.ok && ended.tool !== waker.tool && firstN > this.#lastN) return;
    // When several calls end in one turn, the bot reacts to the one that followed the others or enclosed them.
    // If they only overlapped, it may react to any, so none is linked.
    const isLast = isNewTurn || firstN > this.#lastN || firstN <= this.#firstN;
    this.#call = isLast ? call : undefined;
    if (isLast) this.#firstN = firstN;
    this.#lastN = isNewTurn ? lastN : Math.max(lastN, this.#lastN);
    if (isNewTurn) this.#awaitRound();
    if (call.result?.fields.ok) this.#roundsLeft ||= 1;
    else this.#follow();
  }

  /**
   * Node reports a rejection only after the turn's last round, so for that the call is known until `#forget` runs.
   * The bot's own timers and immediates may run ahead of that, and what they reject is of a later turn.
   */
  waker(isRejection: boolean): CallLines | undefined {
    if (this.#roundsLeft > 0) return this.#call;
    if (!isRejection || !this.#lastRound) return undefined;
    return phaseOf(this.#lastRound) === phaseOf(takeStack(takeStack)) ? this.#call : undefined;
  }

  #follow(): void {
    this.#roundsLeft = ROUNDS_AFTER_FAILURE;
    if (this.#willForget) return;
    this.#willForget = true;
    // Neither may keep the process alive. The loop can then sleep before the immediate runs, so the timer is its backup.
    setImmediate(this.#forget).unref();
    setTimeout(this.#forget, 1).unref();
  }

  #awaitRound(): void {
    void settled.then(this.#afterMicrotasks);
  }

  readonly #afterMicrotasks = (): void => nextTick(this.#endRound);

  readonly #endRound = (): void => {
    if (this.#roundsLeft > 0 && --this.#roundsLeft > 0) this.#awaitRound();
    else if (this.#willForget) this.#lastRound = takeStack(this.#endRound, FRAMES_UNDER_TICK);
  };

  readonly #forget = (): void => {
    this.#call = this.#lastRound = undefined;
    this.#roundsLeft = 0;
    this.#willForget = false;
  };
}
