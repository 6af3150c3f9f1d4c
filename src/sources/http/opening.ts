// The first bytes of a reply's body, which give a failure's reason and may say that a 200 has failed. The call stays
// open for them only for a moment, and nothing is read for their sake.
import type { Outcome } from '../../outcome/outcome.js';
import { parsedOpening } from '../../outcome/text.js';
import type { OpenCall } from '../../recorder/tap/types.js';
import { encodingOf, type Head } from './body.js';
import { Chunks, decompress } from './chunks.js';
import { afterThisTurn, startTiming, stopTiming } from './timing.js';

export const OPENING_BYTES = 2048;
/** Real text does not shrink by more than this allows, and a bomb is given up here. */
const MAX_DECOMPRESSED_BYTES = 64 * OPENING_BYTES;
const MAX_WAIT_MS = 1000;
const JSON_TYPE = /^[^;]*[/+]json\s*(?:;|$)/i;
const NOT_OK = /"ok"\s*:\s*false/;

export class Opening {
  /** The bot has asked for the body. */
  isAwaited = false;
  readonly status: number;
  readonly #isOnWire: boolean;
  /** Read at once, since axios deletes the header. */
  readonly #encoding: string | undefined;
  readonly #chunks = new Chunks(OPENING_BYTES);
  #hasEnded = false;
  #waitedMs = 0;
  #endCall: (() => void) | undefined;

  /** Gives nothing if the head says all. `isOnWire`: it is told what has `arrived`, and not only what is `read`. */
  static of(head: Head, isOnWire: boolean): Opening | undefined {
    const { status, headers } = head;
    const maySayMore = status >= 400 || (status < 300 && JSON_TYPE.test(headers.get('content-type') ?? ''));
    return maySayMore && headers.get('content-length') !== '0' ? new Opening(head, isOnWire) : undefined;
  }

  private constructor(head: Head, isOnWire: boolean) {
    this.status = head.status;
    this.#isOnWire = isOnWire;
    this.#encoding = isOnWire ? encodingOf(head) : undefined;
  }

  /** `null` is the body's end. */
  arrived(bytes: unknown): void {
    if (bytes === null) this.#hasEnded = true;
    else this.#chunks.add(bytes);
    if (this.#hasEnded || this.#chunks.isFull) this.stopWaiting();
  }

  read(bytes: Uint8Array): void {
    if (!this.#isOnWire) this.arrived(bytes);
  }

  /** Ends `call` once the bytes have come, the bot shows that it will not read them, or they are late. */
  thenEnd(call: OpenCall, outcomeOf: (body: unknown) => Outcome): void {
    const outcome = (): Outcome => outcomeOf(this.body());
    this.#endCall = () => call.end(outcome());
    if (this.#hasEnded || this.#chunks.isFull) return this.stopWaiting();
    call.idle(outcome);
    startTiming(this);
    afterThisTurn(() => this.isAwaited || this.stopWaiting());
  }

  tick(awakeMs: number): void {
    if ((this.#waitedMs += awakeMs) >= MAX_WAIT_MS) this.stopWaiting();
  }

  stopWaiting(): void {
    const endCall = this.#endCall;
    if (!endCall) return;
    this.#endCall = undefined;
    stopTiming(this);
    endCall();
  }

  /** Parsed, if it is JSON. Most replies are plain successes, so those are not parsed, nor unpacked if they are long. */
  body(): unknown {
    const isSuccess = this.status < 400;
    const encoding = this.#encoding;
    if (isSuccess && encoding && this.#chunks.isFull) return undefined;
    const bytes = encoding ? decompress(this.#chunks.bytes(), encoding, MAX_DECOMPRESSED_BYTES) : this.#chunks.bytes();
    const text = bytes?.toString('utf8', 0, OPENING_BYTES);
    if (!text || (isSuccess && !NOT_OK.test(text))) return undefined;
    return parsedOpening(text.trimStart(), !this.#hasEnded || this.#chunks.isFull || bytes!.length > OPENING_BYTES);
  }
}
