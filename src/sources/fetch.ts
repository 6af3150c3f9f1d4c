import { badOption } from '../errors.js';
import { type CallRecorder, setUp } from './calls.js';
import { type Fetch, recordedFetch } from './http/recorded-fetch.js';

export interface FetchOptions {
  /** The `tool` of a request. By default, and where this gives nothing, `GET host/path` with ids as `:id`. */
  tool?: string | ((request: { method: string; url: string }) => string | undefined);
}

/** `fetch`, with each request recorded: a model call until its body ends, and any other until its headers. */
export function recordFetch<Given extends Fetch>(
  recorder: CallRecorder,
  fetch: Given,
  options: FetchOptions = {},
): Given {
  const tap = setUp(recorder, 'fetch');
  if (typeof fetch !== 'function') throw badOption('fetch', 'a function', fetch);
  if (!['undefined', 'string', 'function'].includes(typeof options.tool))
    throw badOption('tool', 'a string or a function', options.tool);
  return recordedFetch(tap, fetch, 'bot', options.tool);
}
