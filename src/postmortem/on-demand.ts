// A bot that only records never runs the post-mortem, so the build replaces for-bots.ts with its bundled text,
// which V8 skips four times faster than code. A file of its own could be gone or unreadable when a crash needs it.
import type { Trail } from '../chain/trail.js';
import type { Analysis, AnalyzeOptions } from './analyze.js';
import forBots from './for-bots.js';

type PostMortem = typeof forBots;

/** The body of a function that returns the post-mortem. Absent where the source runs unbuilt. */
export const POST_MORTEM_TEXT: string | undefined = typeof forBots === 'string' ? forBots : undefined;

let compiled: PostMortem | undefined;

function compile(body: string): () => PostMortem {
  try {
    // Under Jest, only this makes objects of the test's own realm.
    return new Function(body) as () => PostMortem;
  } catch {
    // As with --disallow-code-generation-from-strings.
    return process.getBuiltinModule('node:vm').compileFunction(body) as () => PostMortem;
  }
}

export function postMortem(): PostMortem {
  return POST_MORTEM_TEXT ? (compiled ??= compile(POST_MORTEM_TEXT)()) : forBots;
}

/** Says what happened at the end of a trail, its recorded cause, what the bot did next, and which guard stopped it. */
export function analyze(trail: Trail, options: AnalyzeOptions = {}): Analysis {
  return postMortem().analyze(trail, options);
}
