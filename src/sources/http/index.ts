// Every HTTP client of the process.
import type { Source, Tap } from '../../recorder/tap/types.js';
import { recordHttp } from './node-http.js';
import { recordedFetch } from './recorded-fetch.js';
import { recordUndici } from './undici.js';

function install(tap: Tap): void {
  recordUndici(tap);
  recordHttp(tap);
  // It is wrapped, because undici's channels cannot tell whether the bot is waiting for a body, show each redirect
  // as a request, and miss the failures that come before one is sent.
  if (typeof globalThis.fetch === 'function') globalThis.fetch = recordedFetch(tap, fetch, 'global');
}

export const http: Source = { name: 'http', install };
