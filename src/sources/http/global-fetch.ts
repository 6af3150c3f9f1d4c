// The global `fetch` is wrapped, because undici's channels cannot tell whether the bot is waiting for a body, show
// each redirect as a request, and miss the failures that come before one is sent.
import type { CallRecorder } from '../calls.js';
import { recordedFetch } from './recorded-fetch.js';

export function recordGlobalFetch(recorder: CallRecorder): void {
  if (typeof globalThis.fetch === 'function') globalThis.fetch = recordedFetch(recorder, fetch, 'global');
}
