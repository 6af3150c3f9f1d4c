// Finds the errors that the bot logs. Each is noted once, by the outermost layer that sees it, in the logging code's turn.
import { listen } from '../../channels.js';
import { quietly } from '../../errors.js';
import { intercept } from '../../intercept.js';
import type { Note, Source } from '../../recorder/tap/types.js';
import { readConsoleCall, readOutput, readPinoCall } from './loggers.js';
import { isPassingOnChildText, watchDescriptors, watchStreams } from './output.js';

interface PinoCall {
  arguments: [fields: unknown, message: unknown, level: number];
  result?: string;
}

function readOwnOutput(text: string, isStderr: boolean): Note[] {
  const notes = readOutput(text, isStderr);
  return notes.length > 0 && isStderr && isPassingOnChildText() ? [] : notes;
}

export const loggedErrors: Source = {
  name: 'log',
  install(tap) {
    let isInsideLog = false;
    let lastPinoLine: string | undefined;

    function insideLog<Result>(action: () => Result): Result {
      const wasInside = isInsideLog;
      isInsideLog = true;
      try {
        return action();
      } finally {
        isInsideLog = wasInside;
      }
    }

    function note(read: () => Note[]): void {
      if (!isInsideLog) quietly(() => insideLog(() => read().forEach((each) => tap.note(each))));
    }

    for (const level of ['error', 'warn'] as const) {
      intercept(console, level, (proceed, args) => {
        note(() => readConsoleCall(level, args));
        return insideLog(proceed);
      });
    }
    // Only this channel has pino's error objects, and the lines that it writes later or in another thread.
    listen<PinoCall>('tracing:pino_asJson:end', ({ arguments: given, result }) => {
      lastPinoLine = result;
      if (result) note(() => readPinoCall(given[2], given[0], given[1], result));
    });
    watchStreams((text, isStderr) => text === lastPinoLine || note(() => readOwnOutput(text, isStderr)));
    // It is pino that writes to a descriptor, and only an older one has no channel.
    watchDescriptors((text, isStderr) => lastPinoLine ?? note(() => readOutput(text, isStderr)));
  },
};
