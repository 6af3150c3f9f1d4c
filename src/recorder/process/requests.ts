// A server's error may quote the key that it was sent, also where the recorder does not record the request itself.
import type { ClientRequest } from 'node:http';
import { listen } from '../../channels.js';
import type { Redactor } from '../../redact/redactor.js';

// Headers can be set until they are sent, and a request that fails early passes only the last of these.
const HTTP_CHANNELS = ['http.client.request.start', 'http.client.response.finish', 'http.client.request.error'];

/** Tells the redactor the headers of each request of undici and `node:http`. Returns the function that stops that. */
export function learnFromRequests(redactor: Redactor): () => void {
  const learned = new WeakSet<ClientRequest>();
  function learnFromHttp({ request }: { request: ClientRequest & { _header?: string | null } }): void {
    if (learned.has(request)) return;
    learned.add(request);
    // Headers that were given as a list are only in the head that was sent.
    redactor.learnHeaders(request._header ?? request.getHeaders());
  }
  const stops = [
    listen<{ request: { headers: unknown } }>('undici:request:create', ({ request }) =>
      redactor.learnHeaders(request.headers),
    ),
    ...HTTP_CHANNELS.map((name) => listen(name, learnFromHttp)),
  ];
  return () => stops.forEach((stop) => stop());
}
