// A recording from its opening to the end of the process, or to its `close`: uncaught errors, signals, and the ending.
import type { Ending } from '../../chain/process.js';
import { quietly } from '../../errors.js';
import { isBadEnding } from '../../chain/ending.js';
import type { RecorderCore } from '../core.js';
import { setImmediate } from '../../clock.js';
import { Freezes } from '../freezes.js';
import type { Runs } from '../runs/runs.js';
import type { Watchdog } from '../watchdog/watchdog.js';
import { endingUnderWay, type HostListener, listenToHost } from './host.js';
import type { ProcessMonitor } from './monitor.js';

const MAX_EXIT_STACK_CHARS = 2000;

interface Parts {
  core: RecorderCore;
  runs: Runs;
  watchdog: Watchdog;
  monitor: ProcessMonitor;
}

/** Returns the function that closes the recording. */
export function followLifetime({ core, runs, watchdog, monitor }: Parts, capturesCrashes: boolean): () => void {
  const { writer, redactor, links, context } = core;
  const survivedErrors = new Freezes();
  /** An error that the bot handles gets its snapshot after the handler, which may exit. */
  let isCrashUnsaved = false;
  let fatalEnding: Ending | undefined;
  let isEndSaved = false;

  function saveCrash(): boolean {
    isCrashUnsaved = false;
    return (writer.endsCleanly = core.snapshot({ reason: 'crash', trigger: 'crash' }) !== undefined);
  }

  const onError: HostListener['error'] = (error, origin, fate) => {
    let stack: unknown;
    quietly(() => (stack = (error as Error).stack));
    core.briefCalls.writeStarts();
    watchdog.stalls.endUnreadStreams();
    const fields = redactor.event({ tool: origin, ok: false, error, stack }, context.labels());
    links.addToThrown(fields, error, origin === 'unhandledRejection');
    const { line } = core.write(fields, undefined, true);
    links.remember({ start: line, result: line }, error);
    runs.crashed(fields);
    if (fate === 'fatal') {
      writer.identity.crashed = true;
      fatalEnding = monitor.noteEnding({ how: 'uncaught', code: 1 });
      isEndSaved = saveCrash();
      monitor.store(isEndSaved ? { isSaved: true } : undefined);
    } else if (fate === 'caught') {
      // The bot lives on, and may throw again and again.
      const isNew = !isCrashUnsaved && !survivedErrors.continues(origin, 'thrown');
      survivedErrors.remember(origin, 'thrown');
      if (!isNew) return;
      isCrashUnsaved = true;
      const save = (): unknown => isCrashUnsaved && saveCrash();
      void Promise.resolve().then(save);
      setImmediate(save).unref();
    }
  };

  function end(given: Ending, phase: 'exiting' | 'closed'): void {
    if (writer.isClosed) return;
    core.briefCalls.writeStarts();
    watchdog.stalls.endUnreadStreams();
    watchdog.stop();
    const stack = given.stack && redactor.text(given.stack, MAX_EXIT_STACK_CHARS);
    const link = given.how === 'exit' && { after: links.after(context.labels()) };
    const ending = monitor.noteEnding({ ...given, ...(stack && { stack }), ...link });
    if (!fatalEnding && capturesCrashes && (isCrashUnsaved || isBadEnding(ending))) isEndSaved = saveCrash();
    monitor.store(isEndSaved ? { isSaved: true } : undefined);
    core.shipper?.stop();
    writer.close(phase);
    // The ring could not be had to the last, but a snapshot needs no lock and little space.
    if (writer.hasWaitingLines && !isEndSaved) core.snapshot({ reason: 'closed', trigger: 'stopped' });
  }

  let hasExited = false;
  const stopListening = listenToHost({
    signal: (name) => monitor.noteSignal(name),
    signalUnheard: (name) => monitor.noteSignalUnheard(name),
    error: capturesCrashes ? onError : undefined,
    exit(ending) {
      hasExited = true;
      end(fatalEnding ? { how: 'uncaught', code: ending.code } : ending, 'exiting');
    },
  });

  return () => {
    stopListening();
    // A `close` in one of the bot's exit listeners does not change how the process ended.
    if (hasExited) writer.close();
    else end(fatalEnding ?? endingUnderWay() ?? { how: 'closed' }, 'closed');
  };
}
