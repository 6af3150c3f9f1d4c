// Follows the bot's own `await`s through V8's promise hooks, for as long as that is cheap.
import { firstFrameOf } from '../../chain/frames.js';
import { monotonicMs, setTimeout } from '../../clock.js';
import { quietly } from '../../errors.js';
import type { Source, Tap } from '../../recorder/tap/types.js';
import { callSitesTaker, placeIn, takeStack } from '../../stacks.js';
import { Budget, PAUSE_MS } from './budget.js';
import { PendingAwaits } from './pending.js';

const NAME = 'awaits';
/** Node's own, the `await`, and enough to find who called its function. */
const FRAMES = 5;
/** As arguments, these take 8 KB of the stack. */
const STACK_RESERVE = Array.from({ length: 1024 });

function nothing(): void {}

const isInModuleLoader = (site: NodeJS.CallSite): boolean =>
  !!site.getFileName()?.startsWith('node:internal/modules/esm/');

function followAwaits(tap: Tap): void {
  const { promiseHooks } = process.getBuiltinModule('node:v8');
  const awaits = new PendingAwaits();
  const budget = new Budget();
  const takeCallSites = callSitesTaker(FRAMES);
  let stopHooks: (() => void) | undefined;
  /** The bot's `Error.prepareStackTrace` may make promises too. */
  let isInHook = false;

  const describe = (): string | undefined => firstFrameOf(placeIn(takeStack(init, 2)));

  function add(promise: Promise<unknown>): void {
    const startMs = monotonicMs();
    const sites = takeCallSites(init);
    // Node calls the hooks through a function of its own if there are several, as with an AsyncLocalStorage.
    if (sites[0]?.getFileName() === 'node:internal/promise_hooks') sites.shift();
    awaits.add(promise, sites, startMs, describe);
    budget.spend(monotonicMs() - startMs, sites.some(isInModuleLoader));
  }

  function init(promise: Promise<unknown>, parent: Promise<unknown> | undefined): void {
    if (isInHook || !stopHooks) return;
    isInHook = true;
    try {
      // A hook that overflows the stack ends the process, where the bot would have got an error that it can catch.
      Reflect.apply(nothing, undefined, STACK_RESERVE);
      const isPassedOn = parent && awaits.passOn(parent, promise);
      if (!budget.admitsPromise()) pause();
      else if (parent && !isPassedOn) add(promise);
    } catch {
      quietly(pause);
    } finally {
      isInHook = false;
    }
  }

  function before(promise: Promise<unknown>): void {
    // A `vm` timeout runs no `finally`.
    isInHook = false;
    awaits.end(promise);
  }

  function start(): void {
    stopHooks = promiseHooks.createHook({ init, before }) as () => void;
  }

  function pause(): void {
    const stop = stopHooks;
    stopHooks = undefined;
    stop?.();
    tap.pause(NAME);
    setTimeout(() => quietly(() => (budget.resume(), start(), tap.watch(NAME))), PAUSE_MS).unref();
    awaits.listenToPromises();
  }

  start();
  tap.probe(() => awaits.list());
}

export const awaits: Source = { name: NAME, install: followAwaits };
