// Weighs what a failure says of itself, where its status, its names and its message may disagree.
import type { Fault } from '../chain/entry.js';
import { faultOfMessage, faultOfName, faultOfSqlState, faultOfStatus } from './vocabulary.js';

export interface Clues {
  code: string | number | null;
  status: number | null;
  /** Codes, types and class names, the most specific first. */
  names: (string | number)[];
  /** The openings of its messages. */
  texts: string[];
  sqlState: string | null;
  /** It states a wait, or its headers say that no request is left. */
  asksToWait: boolean;
}

/** JSON-RPC leaves this code to each server. The MCP SDK also uses it, for a closed connection. */
const SERVER_ERROR = -32000;
const MCP_TIMEOUT = -32001;

export function faultOf({ code, status, names, texts, sqlState, asksToWait }: Clues): Fault | null {
  if (code === SERVER_ERROR && status === null)
    return texts.some((text) => /^(?:MCP error -32000: )?Connection closed$/.test(text)) ? 'network' : null;
  // The SDK reports an aborted request with the code of its timeout, and some servers a lost session.
  if (code === MCP_TIMEOUT && texts.length > 0 && !texts.some((text) => /timed? ?out/i.test(text)))
    return texts.some((text) => /abort/i.test(text)) ? 'cancelled' : null;
  // The message of a command that failed is its output, which may quote anything.
  if (String(code).startsWith('EXIT_')) return faultOfName(code!) ?? null;

  const named = names.flatMap((name) => faultOfName(name) ?? []);
  const said = texts.flatMap((text) => faultOfMessage(text) ?? []);
  const has = (fault: Fault): boolean => named.includes(fault) || said.includes(fault);
  // These come with the status of a bad request or of a rate limit, whose advice would be wrong.
  if (has('context')) return 'context';
  if (named.includes('quota')) return 'quota';
  // Google words a limit for each minute as a used-up quota.
  if (said.includes('quota') && !names.includes('RESOURCE_EXHAUSTED')) return 'quota';
  if (named.includes('rate-limit')) return said.includes('invalid') ? 'invalid' : 'rate-limit';

  // Many APIs call every refusal an invalid request, so anything else that they say counts for more.
  const specific = (sqlState && faultOfSqlState(sqlState)) || named.find((fault) => fault !== 'invalid');
  const byStatus = status === null ? undefined : faultOfStatus(status);
  if (byStatus === 'permission' && (asksToWait || said.includes('rate-limit'))) return 'rate-limit';
  if (byStatus === 'permission') return named.includes('auth') ? 'auth' : byStatus;
  if (byStatus === 'invalid') return specific ?? (said.includes('auth') ? 'auth' : byStatus);
  // A payment API answers 402 when a customer's card is declined, which is no quota of the bot's.
  if (byStatus === 'quota' && names.some((name) => /card|declin/i.test(String(name)))) return null;
  if (byStatus) return byStatus;
  // A client ends a request that timed out by aborting it or by closing its socket.
  if ((specific === 'cancelled' || specific === 'network') && has('timeout')) return 'timeout';
  if (specific === 'auth' && said.includes('permission') && sqlState === null) return 'permission';
  return specific ?? named[0] ?? said[0] ?? null;
}
