// When two failures, or two calls, are the same one.
import type { Entry } from './entry.js';

/** A message without its ids, email addresses, counts and masks. An HTTP status stays. `id` is that of its run. */
export function wordingOf(message: string, id?: string): string {
  const quotedId = id && message.includes(id) && new RegExp(`(?<![\\w•-])${id.replace(/\W/g, '\\$&')}(?![\\w•-])`, 'g');
  return (quotedId ? message.replace(quotedId, '#') : message).replace(
    /(?:HTTP|status|code)\W{1,3}\d{3}\b|[\w.+-]{1,64}@[\w.-]+|[\w•-]+/gi,
    (word) => (/^[\w•-]*\d|@/.test(word) ? '#' : word),
  );
}

/** Equal for failures of one tool with one code or, where there is none, with one wording. */
export function failureKey({ tool, code, error, run }: Pick<Entry, 'tool' | 'code' | 'error' | 'run'>): string {
  return `${tool}\n${(code ?? 'ERROR') === 'ERROR' ? wordingOf(error ?? '', run) : code}`;
}

/** Whether it is of a kind that hits every call to a service, wherever the bot makes it. */
export function isOutage({ fault }: Pick<Entry, 'fault'>): boolean {
  return ['network', 'overloaded', 'timeout', 'auth', 'quota', 'rate-limit'].includes(fault!);
}

/** The host of a request, the database of a command, `serve` for every route, and else the tool itself. */
export function serviceOf(tool: string): string {
  return /^(?:[A-Z]+ ([^ /]+)|(?:connect )?(postgres|redis|serve) )/.exec(tool)?.slice(1).join('') ?? tool;
}

/** Equal for calls of one tool with the same arguments. */
export function callKey({ n, tool, args }: Pick<Entry, 'n' | 'tool' | 'args'>): string {
  try {
    return JSON.stringify([tool, args]);
  } catch {
    // Another writer's arguments can nest deeper than the stack. Such a call is like no other.
    return String(n);
  }
}
