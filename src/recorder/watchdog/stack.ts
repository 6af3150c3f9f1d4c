import type { Debugger } from 'node:inspector';
import { isRecorderFile } from '../../stacks.js';

const MAX_FRAMES = 30;
/** Even on a busy machine, a thread that runs JavaScript begins to answer within this time. */
const NATIVE_AFTER_MS = 2000;

function describe({ functionName, location }: Debugger.CallFrame, urls: Map<string, string>): string {
  const place = `${urls.get(location.scriptId) || '<anonymous>'}:${location.lineNumber + 1}:${(location.columnNumber ?? 0) + 1}`;
  return functionName ? `    at ${functionName} (${place})` : `    at ${place}`;
}

/**
 * Where the main thread is when it next runs JavaScript, unless `givenUp` resolves first. That may take long: it lists
 * every script before it pauses, and a native call must return first. The inspector is connected only until then.
 */
export async function mainThreadStack(
  givenUp: Promise<unknown>,
  recorderFolder: string | undefined,
): Promise<string | undefined> {
  const session = new (process.getBuiltinModule('node:inspector').Session)();
  const urls = new Map<string, string>();
  const askedMs = performance.now();
  let silentMs: number | undefined;
  session.connectToMainThread();
  try {
    const frames = await new Promise<Debugger.CallFrame[] | undefined>((resolve) => {
      void givenUp.then(() => resolve(undefined));
      session.on('Debugger.scriptParsed', ({ params }) => {
        silentMs ??= performance.now() - askedMs;
        urls.set(params.scriptId, params.url);
      });
      session.on('Debugger.paused', ({ params }) => resolve(params.callFrames));
      session.post('Debugger.enable');
      session.post('Debugger.pause');
    });
    // After a native call, the thread pauses in the next function that it enters, which has blocked nothing.
    return frames
      ?.slice(silentMs! > NATIVE_AFTER_MS ? 1 : 0, MAX_FRAMES)
      .filter(({ location }) => !isRecorderFile(urls.get(location.scriptId), recorderFolder))
      .map((frame) => describe(frame, urls))
      .join('\n');
  } finally {
    session.post('Debugger.resume');
    session.disconnect();
  }
}
