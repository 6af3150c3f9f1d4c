// The one way by which calls reach a recorder, from the bot's own code and from every source.
import { quietly } from '../../errors.js';
import { isOwnCall } from '../../own-calls.js';
import { answeredBy, type Codec, unwrittenStart } from '../../rerun/results/exchange.js';
import { keepCall } from '../../rerun/results/log.js';
import type { Written } from '../../ring/writer/line-writer.js';
import type { ProcessMonitor } from '../process/monitor.js';
import { openRequest } from '../runs/requests.js';
import type { Runs } from '../runs/runs.js';
import type { Recorder } from '../types.js';
import { Call, type CallHost, UNRECORDED } from './call.js';
import { type MadeBy, madeHere, queue } from './callers.js';
import { Context } from './context.js';
import { type LineTarget, recordLine, WrittenCall } from './lines.js';
import { isKeeping } from './scope.js';
import type { OpenRequest, OpenRun, Start, Tap } from './types.js';

/** A registered symbol, since a program may load more than one copy of this package. */
export const TAP = Symbol.for('black-box-recorder.tap');

const NO_RUN: OpenRun = { inside: (fn) => fn, fail() {}, end() {} };
const NO_REQUEST: OpenRequest = { enter() {}, inside: (fn) => fn(), heard() {}, answer() {}, close() {} };

const plainTaps = new WeakMap<object, Tap>();

export function hostOn(target: LineTarget): CallHost {
  const { context, redactor } = target.core;
  return {
    context,
    open(start, madeBy) {
      if (context.answerer) return UNRECORDED;
      const written = new WrittenCall(target, start, madeBy);
      return written.admit(written.started as Written);
    },
    exchange({ tool, args }, codec, fields) {
      const { answerer, scope } = context;
      if (!answerer && !isKeeping(scope)) return undefined;
      const read = codec.request?.() ?? { args };
      if (answerer) return answeredBy(answerer, redactor, tool, read);
      return keepCall(scope!.logs, redactor, (!codec.request && fields) || unwrittenStart(redactor, tool, read), read);
    },
  };
}

export function openCall(host: CallHost, start: Start, codec: Codec | undefined, madeBy: MadeBy | undefined): Call {
  if (isOwnCall()) return new Call(host, start, UNRECORDED);
  return new Call(host, start, start.isUnlisted ? UNRECORDED : host.open(start, madeBy), codec);
}

function callsOn(
  host: CallHost,
  record: Recorder['record'],
): Pick<Tap, 'call' | 'callFor' | 'record' | 'enclosing' | 'isAnswering' | 'caller' | 'asCaller'> {
  const { context } = host;
  const call: Tap['call'] = (start, codec) =>
    openCall(host, start, codec, start.isUnlisted ? undefined : madeHere(call));
  const caller: Tap['caller'] = () => madeHere(caller, context.scope);
  return {
    ...{ call, caller },
    callFor: (by: MadeBy | undefined, start) => context.run(by?.scope, () => openCall(host, start, undefined, by)),
    // Not even a strict recorder may turn what is over into an error.
    record: (event) => quietly(() => record(event)),
    enclosing: (fits, groups) => context.enclosing(fits, groups),
    isAnswering: () => context.answerer !== undefined,
    asCaller: (by: MadeBy | undefined, fn) => context.run(by?.scope, () => queue.workForCaller(by, fn)),
  };
}

export function tapOn(target: LineTarget, runs: Runs, monitor: ProcessMonitor): Tap {
  const { context, redactor, writer, notes } = target.core;
  return {
    ...callsOn(hostOn(target), (event) => recordLine(target, event)),
    note: (note) => quietly(() => isOwnCall() || notes.add(note)),
    run: (id, options = {}) => (writer.isClosed || context.answerer ? NO_RUN : runs.open(id, options)),
    serve: (start) => (writer.isClosed || context.answerer ? NO_REQUEST : openRequest(target, runs, start)),
    watch: (...names) => monitor.noteSources(names),
    pause: (name) => monitor.notePause(name),
    probe: (read) => monitor.waits.addProbe(read),
    probeHeap: (read) => void (monitor.heapProbe = read),
    digest: (text) => redactor.digest(text),
    learn: (value) => redactor.learn(value),
    learnHeaders: (headers) => redactor.learnHeaders(headers),
  };
}

/** Adapters also accept an object that has only `begin` and `record`. That has no runs and no key for digests. */
export function tapOf(recorder: Pick<Recorder, 'begin' | 'record'>): Tap {
  const known = (recorder as { [TAP]?: Tap })[TAP] ?? plainTaps.get(recorder);
  if (known) return known;
  const host: CallHost = { context: new Context(), open: (start) => recorder.begin(start), exchange: () => undefined };
  const rest = {
    run: () => NO_RUN,
    serve: () => NO_REQUEST,
    digest: () => '',
    note() {},
    watch() {},
    pause() {},
    probe() {},
    probeHeap() {},
    learn() {},
    learnHeaders() {},
  };
  const tap: Tap = { ...callsOn(host, (event) => recorder.record(event)), ...rest };
  plainTaps.set(recorder, tap);
  return tap;
}
