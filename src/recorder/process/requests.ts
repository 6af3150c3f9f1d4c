// A server's error may quote the key that it was sent, also where the recorder does not record the request itself.
import type { ClientRequest } from 'node:http';
import { listen } from '../../channels.js';
import type { Redactor } from '../../fields/redactor.js';

// Headers can be set until they are sent, and a request that fails early passes only the last of these.
const HTTP_CHANNELS = ['http.client.request.start', 'http.client.response.finish', 'http.client.request.error'];

/**
 * Tells the redactor the headers of each request of undici and `node:http`, and its URL unless a line will have that.
 * Returns the function that stops it.
 */
export function learnFromRequests(redactor: Redactor, areRecorded: boolean): () => void {
  function learn(path: string, headers: unknown): void {
    redactor.learnHeaders(headers);
    if (!areRecorded) redactor.learnUrl(path);
  }
  const learned = new WeakSet<ClientRequest>();
  function learnFromHttp({ request }: { request: ClientRequest & { _header?: string | null } }): void {
    if (learned.has(request)) return;
    learned.add(request);
    // Headers that were given as a list are only in the head that was sent.
    learn(request.path, request._header ?? request.getHeaders());
  }
  const stops = [
    listen<{ request: { path: string; headers: unknown } }>('undici:request:create', ({ request }) =>
      learn(request.path, request.headers),
    ),
    ...HTTP_CHANNELS.map((name) => listen(name, learnFromHttp)),
  ];
  return () => stops.forEach((stop) => stop());
}
