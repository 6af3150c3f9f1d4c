import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { FAR_CALLS, type History, isCrash, isRecorderNote } from './history.js';
import { commandOf, Latencies, type Spike } from './spikes.js';

/** A failed call, a latency spike, a failed digest or an uncaught error. */
export interface Fault {
  /** The line that shows it. */
  line: Entry;
  /** The line's own, `ERROR` if it has none, or `slow`. */
  code: string | number;
  /** Absent for a digest. */
  call?: Call;
  spike?: Spike;
}

/** One tool's trouble, from its first fault until it recovers. */
export interface Episode {
  kind: 'call' | 'digest' | 'crash';
  tool: string;
  agent?: string;
  /** By `n`; never empty. */
  faults: Fault[];
  recovered: boolean;
  /** The success or matching digest that ended it. Absent from a recovered episode that the bot just left behind. */
  recoveredBy?: Entry;
}

export function firstFault({ faults }: Episode): Fault {
  return faults[0]!;
}

export function lastFault({ faults }: Episode): Fault {
  return faults.at(-1)!;
}

/** A trail's episodes, in the order they began. */
export function episodesIn(history: History): Episode[] {
  const finder = new Finder(history);
  for (const line of history.entries) finder.read(line);
  const lastCallN = new Map(history.calls.map(({ tool, n }) => [tool, n]));
  const lastSuccessN = history.calls.findLast(({ state }) => state === 'ok')?.n ?? 0;
  // An earlier process's errors are behind the bot as soon as the new one gets something done.
  const restartN = lastSuccessN >= history.sessionN ? history.sessionN : 0;
  for (const episode of finder.episodes) {
    const { n } = lastFault(episode).line;
    // A bot that tried again, and since then has only sent heartbeats, is stuck and has not moved on.
    const behindN = Math.max(restartN, episode.faults.length > 1 ? history.workHorizonN : history.horizonN);
    if (episode.recoveredBy) episode.recovered = true;
    else if (episode.kind === 'crash') episode.recovered = n < Math.max(behindN, history.sessionN);
    else if (episode.kind === 'call') episode.recovered ||= n < behindN && lastCallN.get(episode.tool)! <= n;
  }
  return finder.episodes;
}

/** One tool's episodes that may still go on. */
interface ToolTrouble {
  byAgent: Map<string | undefined, Episode>;
  unrecovered: Set<Episode>;
}

class Finder {
  readonly episodes: Episode[] = [];
  readonly #latencies = new Latencies();
  readonly #tools = new Map<string, ToolTrouble>();
  readonly #digests = new Map<string, Episode>();

  constructor(readonly history: History) {}

  read(line: Entry): void {
    const call = this.history.callEndedBy(line);
    const code = line.code ?? 'ERROR';
    if (isCrash(line)) this.#begin('crash', { line, code, call });
    else if (line.kind === 'guard') this.#readGuard(line);
    else if (call?.state === 'failed') this.#addFault(call, { line, code, call });
    else if (call?.state === 'ok') {
      const spike = this.#latencies.judge(call, line.ms);
      if (spike) this.#addFault(call, { line, code: 'slow', call, spike });
      else this.#recover(call, line);
    }
  }

  #begin(kind: Episode['kind'], fault: Fault): Episode {
    const { tool, agent } = fault.call ?? fault.line;
    const episode = { kind, tool, agent, faults: [fault], recovered: false };
    this.episodes.push(episode);
    return episode;
  }

  #readGuard(line: Entry): void {
    if (isRecorderNote(line)) return;
    const episode = this.#digests.get(line.tool);
    if (line.ok === false && line.code !== null) {
      const fault = { line, code: line.code };
      if (episode) episode.faults.push(fault);
      else this.#digests.set(line.tool, this.#begin('digest', fault));
    } else if (line.ok && episode) {
      episode.recoveredBy = line;
      this.#digests.delete(line.tool);
    }
  }

  #addFault(call: Call, fault: Fault): void {
    const trouble = this.#tools.get(call.tool) ?? { byAgent: new Map(), unrecovered: new Set() };
    this.#tools.set(call.tool, trouble);
    let episode: Episode | undefined = trouble.byAgent.get(call.agent);
    if (episode && this.#goesOn(episode, call, fault)) {
      episode.faults.push(fault);
      delete episode.recoveredBy;
    } else {
      if (episode && trouble.unrecovered.delete(episode)) episode.recovered = true;
      episode = this.#begin('call', fault);
      trouble.byAgent.set(call.agent, episode);
    }
    trouble.unrecovered.add(episode);
  }

  #goesOn(episode: Episode, call: Call, fault: Fault): boolean {
    const isNear = this.history.callsBetween(lastFault(episode).line, call.n) < FAR_CALLS;
    if (episode.recoveredBy) return isNear;
    // One slow save long ago is not where a full disk began.
    if (!isNear && lastFault(episode).code !== fault.code) return false;
    // A slow `npm install` is not where a failing `npm test` began.
    const [first, last] = [firstFault(episode), lastFault(episode)];
    const onlyDoubtful = first.spike?.doubtful && last.spike?.doubtful;
    return !onlyDoubtful || fault.spike !== undefined || commandOf(last.call!) === commandOf(call);
  }

  #recover(call: Call, line: Entry): void {
    const trouble = this.#tools.get(call.tool);
    if (!trouble) return;
    for (const episode of trouble.unrecovered) episode.recoveredBy = line;
    trouble.unrecovered.clear();
    // Another subagent's success, or that of a call already under way, stands only until this caller fails again.
    const own = trouble.byAgent.get(call.agent);
    if (own && call.n > lastFault(own).line.n) trouble.byAgent.delete(call.agent);
  }
}
