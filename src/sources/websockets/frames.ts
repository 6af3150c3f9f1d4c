// Many services take their key in a WebSocket's first messages, and quote it when they close the socket. The messages
// are read where they are written, since not every client shows its WebSocket before the bot sends on it.
import type { Tap } from '../../recorder/tap/types.js';
import { quietly } from '../../errors.js';
import { intercept } from '../../intercept.js';
import { parsedOrText } from '../../outcome/text.js';

const MAX_MESSAGES = 8;
const MAX_BYTES = 64 * 1024;
// In a message that says it logs in, a value that looks like a key is one, whatever its field is called.
const LOGIN = /^\{.*"(?:auth(?:enticate|orize)?|log_?in)"/is;
// From RFC 6455, section 5.2, and RFC 7692, section 7.2.
const [FINAL, COMPRESSED, CONTROL, MASKED] = [0x80, 0x40, 0x08, 0x80];
const [LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES] = [126, 127];
const END_OF_BLOCK = Buffer.from([0, 0, 0xff, 0xff]);

interface Frame {
  flags: number;
  payload: Uint8Array;
  end: number;
}

/** The frame at the start of `bytes`, if it is all there. One that is too large to be read never is. */
function firstFrame(bytes: Buffer): Frame | undefined {
  const [flags = 0, second = 0] = bytes;
  const shortLength = second & ~MASKED;
  const maskAt = shortLength === LENGTH_IN_2_BYTES ? 4 : 2;
  if (!(second & MASKED) || shortLength === LENGTH_IN_8_BYTES || bytes.length < maskAt + 4) return undefined;
  const end = maskAt + 4 + (shortLength === LENGTH_IN_2_BYTES ? bytes.readUInt16BE(2) : shortLength);
  if (bytes.length < end) return undefined;
  const payload = Uint8Array.from(bytes.subarray(maskAt + 4, end), (byte, at) => byte ^ bytes[maskAt + (at % 4)]!);
  return { flags, payload, end };
}

/** The first messages that a client writes. */
class MessageReader {
  #unread = Buffer.alloc(0);
  #bytesLeft = MAX_BYTES;
  #messagesLeft = MAX_MESSAGES;
  #frames: Frame[] = [];
  /** A compressed message may refer to those before it, so they are inflated as one stream. */
  readonly #deflated: Uint8Array[] = [];
  #inflatedBytes = 0;

  get isDone(): boolean {
    return this.#bytesLeft <= 0 || this.#messagesLeft <= 0;
  }

  *read(chunk: Uint8Array): Generator<string> {
    this.#unread = Buffer.concat([this.#unread, chunk.subarray(0, this.#bytesLeft)]);
    this.#bytesLeft -= chunk.length;
    for (let frame; this.#messagesLeft > 0 && (frame = firstFrame(this.#unread));) {
      this.#unread = this.#unread.subarray(frame.end);
      if (frame.flags & CONTROL) continue;
      this.#frames.push(frame);
      if (frame.flags & FINAL) yield this.#message(this.#frames.splice(0));
    }
    if (this.isDone) this.#unread = Buffer.alloc(0);
  }

  #message(frames: Frame[]): string {
    this.#messagesLeft--;
    const payload = Buffer.concat(frames.map((frame) => frame.payload));
    if (!(frames[0]!.flags & COMPRESSED)) return payload.toString();
    this.#deflated.push(payload, END_OF_BLOCK);
    const { inflateRawSync, constants } = process.getBuiltinModule('node:zlib');
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_MESSAGES * MAX_BYTES };
    const all = inflateRawSync(Buffer.concat(this.#deflated), options);
    const message = all.toString('utf8', this.#inflatedBytes);
    this.#inflatedBytes = all.length;
    return message;
  }
}

/** Call it with the socket of an upgraded request, before its client writes to it. */
export function learnFirstFrames(tap: Tap, socket: object): void {
  let reader: MessageReader | undefined = new MessageReader();
  function read(chunk: Uint8Array): void {
    for (const message of reader!.read(chunk)) {
      const value = parsedOrText(message);
      tap.learn(LOGIN.test(message) ? { auth: value } : value);
    }
  }
  intercept(socket, 'write', (proceed, [chunk]) => {
    if (reader && chunk instanceof Uint8Array) quietly(() => read(chunk));
    if (reader?.isDone) reader = undefined;
    return proceed();
  });
}
