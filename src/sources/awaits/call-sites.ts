// Takes V8's call sites without touching the bot's `Error`, which a `vm` timeout in mid-hook would leave changed.
export type TakeCallSites = (above: (...args: never[]) => unknown) => NodeJS.CallSite[];

/** They cost less than text, but no source map has been applied to them. */
export function callSitesTaker(maxFrames: number): TakeCallSites {
  const own = process.getBuiltinModule('node:vm').runInNewContext('({ Error, Object })') as typeof globalThis;
  Object.assign(own.Error, { stackTraceLimit: maxFrames, prepareStackTrace: (_: Error, sites: unknown) => sites });
  return (above) => {
    // Node asks the `Error` of the context that made the object.
    const taken: { stack?: unknown } = new own.Object();
    own.Error.captureStackTrace(taken, above);
    return Array.isArray(taken.stack) ? (taken.stack as NodeJS.CallSite[]) : [];
  };
}
