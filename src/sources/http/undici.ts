// The `undici` package, and Node's own copy where the global `fetch` is not the caller.
import type { Tap } from '../../recorder/tap/types.js';
import { intercept, interceptor } from '../../intercept.js';
import { quietly } from '../../errors.js';
import { attached } from '../../attached.js';
import { listen } from '../../channels.js';
import { beginRequest, type ClientRequest, fail, noteResponse } from './client-call.js';
import { feedFromUndici, headOfResponse, type Response, watchSentBody } from './undici-bodies.js';
import { headerIn } from '../../outcome/long-polls.js';
import { learnFirstFrames } from '../websockets/frames.js';
import { handshakeOf, isSkippedHandshake, noteRefusal, noteUndiciUpgrade } from '../websockets/index.js';

interface Request {
  method: string;
  origin: string | URL;
  path: string;
  headers: unknown;
  body: unknown;
  upgrade?: string | null;
}

const followed = attached<Request, ClientRequest>();

function onHeaders(state: ClientRequest, proceed: () => unknown, args: unknown[]): unknown {
  const resume = args[2] as () => void;
  args[2] = () => (quietly(() => state.body?.waiting()), resume());
  return proceed();
}

function onData(state: ClientRequest, proceed: () => unknown, [chunk]: unknown[]): unknown {
  quietly(() => state.body?.chunk(chunk as Buffer));
  const wantsMore = proceed();
  if (wantsMore !== false) quietly(() => state.body?.waiting());
  return wantsMore;
}

const watchReading = interceptor({ onHeaders, onResponseStart: onHeaders, onData, onResponseData: onData });

/** Before undici 7 no channel has a body's chunks or an upgrade, and none says that the reader has paused. */
function watchRequest(tap: Tap, request: Request, state: ClientRequest): void {
  if (request.upgrade) {
    for (const key of ['onUpgrade', 'onRequestUpgrade'])
      intercept(request, key, (proceed, [status, , socket]) => {
        // Over HTTP/2, a refusal comes this way too.
        if ((status as number) >= 300) return proceed();
        quietly(() => noteUndiciUpgrade(state));
        quietly(() => learnFirstFrames(tap, socket as object));
        return proceed();
      });
    return;
  }
  watchSentBody(request, state.httpCall!);
  watchReading(request, state);
}

export function recordUndici(tap: Tap): void {
  listen<{ request: Request }>('undici:request:create', ({ request }) => {
    const { method, origin, path, upgrade } = request;
    // A proxy's tunnel is a part of the request that goes through it.
    if (method === 'CONNECT' || isSkippedHandshake(upgrade)) return;
    const url = path.startsWith('/') ? String(origin).replace(/\/$/, '') + path : path;
    const state = beginRequest(tap, ...handshakeOf(method, url, upgrade), (name) => headerIn(request.headers, name));
    followed.set(request, state);
    if (state.httpCall) watchRequest(tap, request, state);
  });

  listen<{ request: Request; response: Response }>('undici:request:headers', ({ request, response }) => {
    const state = followed.get(request);
    if (!state || response.statusCode < 200) return;
    if (request.upgrade) return noteRefusal(state, headOfResponse(response));
    const opening = noteResponse(state, headOfResponse(response));
    if (opening) feedFromUndici(request, opening);
    state.body?.waiting();
  });

  listen<{ request: Request }>('undici:request:trailers', ({ request }) => {
    const state = followed.get(request);
    if (state?.body) state.body.ended();
    else state?.httpCall?.call.end({ ok: null, note: 'its reply could not be read' });
  });

  listen<{ request: Request; error: unknown }>('undici:request:error', ({ request, error }) =>
    fail(followed.get(request), error),
  );
}
