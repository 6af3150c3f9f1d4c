export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type Kind = 'read' | 'write' | 'guard';

export const ROLES = ['connection', 'wait', 'background'] as const;

/**
 * What a call is for, where it is no ordinary piece of work.
 * `connection`: it stands for a connection, so a failure is a drop. `wait`: it may stay open for any time, as a long
 * poll or a question to a person does. `background`: the bot's work does not depend on it, as with a heartbeat.
 */
export type Role = (typeof ROLES)[number];

export const FAULTS = [
  'rate-limit',
  'quota',
  'overloaded',
  'auth',
  'permission',
  'not-found',
  'conflict',
  'invalid',
  'timeout',
  'network',
  'cancelled',
  'context',
  'truncated',
  'refused',
  'protocol',
] as const;

/** What kind of failure a line is, whichever client reported it. */
export type Fault = (typeof FAULTS)[number];

/** What a call to a language model used and how it finished. Each key is there where the API gave it. */
export interface ModelUse {
  name?: string;
  inputTokens?: number;
  outputTokens?: number;
  /** Why the model stopped, in its API's own word. */
  finish?: string;
  requestId?: string;
  /** The names of the tools that the reply asked for. */
  calls?: string[];
  /** How many messages the request held. */
  messages?: number;
  requestBytes?: number;
  responseBytes?: number;
  /** A keyed digest of the user's first message, which tells one conversation from another. */
  conversation?: string;
  /** The tool results that the request newly brought, each with a keyed digest of the call and its result. */
  results?: { tool: string; digest?: string }[];
}

/** One line of a trail. */
export interface Entry {
  /** From 1, without gaps, across restarts. Order comes from `n` alone. */
  n: number;
  at: string;
  tool: string;
  kind: Kind;
  args: Json;
  ms: number | null;
  /** `null` when no outcome was given. */
  ok: boolean | null;
  code: string | number | null;
  retry_after_ms: number | null;
  duplicate: boolean | null;
  note: string | null;
  /** SHA-256 of the line before. */
  prev: string;
  /** XXH64 of this line. */
  xxh: string;
  phase?: 'start';
  /** On a result line, the `n` of its start line. */
  of?: number;
  error?: string;
  /** The HTTP status of a failure. */
  status?: number;
  fault?: Fault;
  /** The id of the run that the line was written in. */
  run?: string;
  /** The serial numbers of the runs that it was written in, outermost first. They tell apart runs with one id. */
  runSeq?: number[];
  /** The `n` of the open call that this one was made inside. */
  parent?: number;
  /** The `n` of the earlier line that failed with this line's error, or with one in its `cause` chain. */
  sameError?: number;
  /**
   * On a thrown error or a freeze: the `n` of the failed call whose end began this turn of the event loop, or `null` if none did.
   * A line that was written with no links has no such key.
   */
  after?: number | null;
  role?: Role;
  model?: ModelUse;
  /** A keyed digest of a tool's result, which tells whether a repeated call got anywhere. */
  digest?: string;
  stack?: string;
  /** On a failed call: the frames of the bot's code that made it, as in a stack. */
  place?: string;
  result?: Json;
  id?: string | number;
  agent?: string;
  meta?: Json;
  /** The disk was full, so only the tool and its outcome were kept. */
  stub?: true;
  /** How many lines before this one were not yet synced when it was written. */
  unsynced?: number;
}

/** Compact JSON with sorted keys, as `canonicalJson` writes it. */
export type JsonText = string & { readonly canonical: unique symbol };

type Placement = 'n' | 'at' | 'prev' | 'xxh' | 'of' | 'unsynced';

/** What a line says, redacted and bounded, before it has a place in a chain. */
export interface Fields extends Omit<Entry, Placement | 'args' | 'meta' | 'result' | 'model'> {
  args: JsonText;
  meta?: JsonText;
  result?: JsonText;
  model?: JsonText;
}

/** A call that has started and not ended. */
export type OpenCall = Pick<Entry, 'n' | 'at' | 'tool' | 'kind' | 'args' | 'id' | 'agent' | 'run' | 'parent' | 'role'>;

/** The `tool` of the guard lines in which the recorder speaks of itself, as when it states a loss. */
export const RECORDER_TOOL = 'blackbox';

/** The `tool` of the guard line that holds the error of a run that threw. */
export const RUN_TOOL = 'run';

/** The `tool` of the guard line that holds an error which the bot logged. */
export const LOGGED_TOOL = 'loggedError';

/** The `tool` of an imported log's lines that name none. */
export const LOG_TOOL = 'log';

/** One field of a line's arguments, whatever shape they have. */
export function argument({ args }: Pick<Entry, 'args'>, name: string): unknown {
  return (args as Record<string, unknown> | null | undefined)?.[name];
}

/** A failed call, a denial, a failed digest or a freeze. */
export function isIncident(line: Pick<Entry, 'ok'>): boolean {
  return line.ok === false;
}

export function isFreeze(line: Pick<Entry, 'kind' | 'ok' | 'code'>): boolean {
  return line.kind === 'guard' && line.ok === false && line.code === null;
}

/** A plain `record` with no outcome, which that tool's next outcome answers. */
export function isIntent(line: Pick<Entry, 'kind' | 'ok' | 'phase' | 'of'>): boolean {
  return line.kind !== 'guard' && line.ok === null && line.phase === undefined && line.of === undefined;
}
