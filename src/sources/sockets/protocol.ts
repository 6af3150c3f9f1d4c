// What a reader of a wire protocol knows of sockets. It sees plain text, also under TLS and after an upgrade to it.
import type { Socket } from 'node:net';
import type { Outcome } from '../../outcome/outcome.js';

export interface Protocol {
  /** As in `connect redis cache.internal:6379`. */
  name: string;
  recognizes(firstSent: Buffer): boolean;
  /** The reader's `sent` then gets those first bytes too. */
  read(connection: Connection): Reader;
}

/**
 * A chunk is the bot's, so a reader neither changes nor keeps it. A reader throws at bytes that it does not understand,
 * and is then closed. The async context is often another caller's.
 */
export interface Reader {
  /** Before the chunk is written. */
  sent(chunk: Buffer): void;
  /** Before the bot hears of it. */
  received(chunk: Buffer): void;
  /**
   * Nothing more will come, and open calls are to end with `outcome`. That is a failure if the connection was cut,
   * `CANCELLED` if the bot closed it, and has `ok: null` if the reader threw.
   */
  closed(outcome: Outcome): void;
}

export interface Connection {
  /** `host:port`, or a path. */
  readonly address: string;
  /** For its identity only. After an upgrade it is the TLS socket. */
  readonly socket: Socket;
  /** The handshake has succeeded. */
  ready(): void;
  /** The server has turned the client away, as for a bad password or too many clients. */
  refused(outcome: Outcome): void;
  /** The client has said goodbye, so a close is no cut. */
  leaving(): void;
}
