// V8's sampling heap profiler. A thread has only one, so it is left to anyone else who wants it.
import type { HeapProfiler, Runtime, Session } from 'node:inspector';
import { type Frame, framesOf, isOwnFile, isProgramFile, packageOf, placeAmong } from '../../chain/frames.js';
import { grouped } from '../../grouped.js';
import { intercept } from '../../intercept.js';
import { isRecorderFile } from '../../stacks.js';

// Node's types lack the ids and the samples.
type Node = Omit<HeapProfiler.SamplingHeapProfileNode, 'children'> & { id: number; children: Node[] };
type Profile = { head: Node; samples: { nodeId: number; ordinal: number }[] };
type Ordinals = Map<number, Profile['samples']>;

/** What is still alive of all that one function has allocated since the start. */
export interface Held {
  bytes: number;
  /** The stack by which it allocated most, and how much that was. Absent if that ran none of the program's code. */
  place?: string;
  placeBytes: number;
  mayBeCaller?: true;
}

/** The mean distance between samples. It gives a few megabytes enough of them, and a large heap a small profile. */
const SAMPLE_BYTES = 128 * 1024;
/** Fewer may come in a row by chance. */
const MIN_SAMPLES = 4;

function frameOf({ functionName, url, lineNumber, columnNumber }: Runtime.CallFrame): Frame[] {
  const site = `${url}:${lineNumber + 1}:${columnNumber + 1}`;
  const frames = url ? framesOf(`at ${functionName ? `${functionName} (${site})` : site}`) : [];
  return frames.filter(({ file }) => isProgramFile(file) && !isRecorderFile(file));
}

/**
 * What an inlined function allocates is sampled as its caller's. So a callee whose samples end where its caller's
 * begin has most likely been inlined since.
 */
function inlinedIn({ id, children }: Node, ordinals: Ordinals): Frame | undefined {
  const firstOwn = ordinals.get(id)?.[0]?.ordinal ?? 0;
  const callee = children.find((child) => {
    const samples = ordinals.get(child.id) ?? [];
    const earlier = samples.filter(({ ordinal }) => ordinal < firstOwn).length;
    return earlier >= Math.max(MIN_SAMPLES, samples.length / 2);
  });
  return callee && frameOf(callee.callFrame).find(({ file }) => isOwnFile(file));
}

/** What a dependency allocates counts for the bot's function that called it, or else for the dependency as a whole. */
function heldIn({ head, samples }: Profile): Map<string, Held> {
  const held = new Map<string, Held>();
  const ordinals = grouped(
    samples.sort((a, b) => a.ordinal - b.ordinal),
    ({ nodeId }) => nodeId,
  );
  function add(node: Node, callers: Frame[]): void {
    const frames = [...frameOf(node.callFrame), ...callers];
    for (const child of node.children) add(child, frames);
    if (node.selfSize === 0) return;
    const [dependency, inlined] = [packageOf(frames[0]?.file), isOwnFile(frames[0]?.file) && inlinedIn(node, ordinals)];
    const key = (inlined || frames.find(({ file }) => isOwnFile(file)))?.site ?? dependency ?? '';
    const sum = held.get(key) ?? { bytes: 0, placeBytes: 0 };
    held.set(key, sum);
    sum.bytes += node.selfSize;
    if (!key || node.selfSize <= sum.placeBytes) return;
    const inner = dependency ? frames[0] : inlined;
    sum.place = [inner && `at ${inner.text}`, placeAmong(frames)].filter(Boolean).join('\n');
    sum.placeBytes = node.selfSize;
    sum.mayBeCaller = inlined ? true : undefined;
  }
  add(head, []);
  return held;
}

export class Profiler {
  #isOn = false;
  #isTaken = false;
  #session: Session | undefined;

  /** Whether a debugger is listening, or the bot has a heap profiler of its own. */
  get isWanted(): boolean {
    return this.#isTaken || process.getBuiltinModule('node:inspector').url() !== undefined;
  }

  /** Returns whether it has started. */
  start(): boolean {
    if (this.isWanted) return false;
    if (!this.#session) this.#connect();
    // Only a profiler that is running has a profile.
    this.#isTaken = this.#post('getSamplingProfile') !== undefined;
    this.#isOn = !this.#isTaken && this.#post('startSampling', { samplingInterval: SAMPLE_BYTES }) !== undefined;
    return this.#isOn;
  }

  /** By function. V8 first collects all garbage, while the bot stands still. */
  read(): Map<string, Held> {
    const profile = this.#post('getSamplingProfile')?.profile;
    this.#isTaken ||= !profile;
    return profile ? heldIn(profile) : new Map();
  }

  stop(): void {
    // Unlike `stopSampling`, this builds no profile, and so collects no garbage.
    if (this.#isOn) this.#post('disable');
    this.#isOn = false;
  }

  /** A session on its own thread holds up no exit, and prints nothing. */
  #connect(): void {
    const { Session } = process.getBuiltinModule('node:inspector');
    this.#session = new Session();
    this.#session.connect();
    for (const { prototype } of [Session, process.getBuiltinModule('node:inspector/promises').Session]) {
      intercept(prototype, 'post', (proceed, [method], self) => {
        if (self !== this.#session && typeof method === 'string' && method.startsWith('HeapProfiler.start')) {
          this.stop();
          this.#isTaken = true;
        }
        return proceed();
      });
    }
  }

  /** The answer comes before `post` returns. It is absent after an error. */
  #post(method: string, params?: object): { profile?: Profile } | undefined {
    let answer: object | undefined;
    this.#session!.post(`HeapProfiler.${method}`, params, (error, result) => (answer = error ? undefined : result));
    return answer;
  }
}
