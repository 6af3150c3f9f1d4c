import type { OpenCall } from '../chain/entry.js';
import type { Ending, Wait } from '../chain/process.js';
import type { Chain, ImportNote, Trail } from '../chain/trail.js';
import { badOption } from '../errors.js';
import { sentences } from './clauses.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import type { Link, Root } from './fact.js';
import { checkedFixes } from './fix.js';
import { watchedIn } from './no-fact.js';
import { thenOf } from './then.js';
import { en, type Phrases } from './words/en.js';

/** Of a longer list, evidence holds the first and the last half of this many lines. */
const MAX_EVIDENCE_LINES = 40;

export interface AnalyzeOptions {
  /** Your own codes, each with its fix line. They come before the built-in ones; `{tool}` is the tool's name. */
  fixes?: Record<string, string>;
}

export interface Verdict {
  /** `false` if a fact stands, `true` if none does, and `null` if the trail cannot tell. */
  ok: boolean | null;
  /** What happened, its cause, and how the process ended, in plain sentences. */
  text: string;
}

export interface Analysis {
  session: string;
  reason: string;
  at: string;
  /** How many intact lines the trail holds. */
  lines: number;
  chain: Chain;
  verdict: Verdict;
  /** How the writer ended, once it has. */
  ending?: Ending;
  /** The run that the trail or its root belongs to. */
  run?: string;
  /** Where the cause begins, or else the fact itself. With no fact it is the latest streak of failures. */
  root: Root | null;
  /** The recorded links from the root to the fact, or `null` if there is none. */
  cause: Link[] | null;
  /** What is wrong or odd but is tied to nothing, the likeliest first. */
  leads: { text: string; lines: number[] }[];
  /** What the bot was waiting for, and what kept it alive, the likeliest to be stuck first. */
  waiting: { kind: Wait['kind'] | 'call'; text: string; ms: number }[];
  /** The names of the sources that were on. */
  watched: string[];
  /** What followed, in one short line, such as `retry x3 -> RATE_LIMITED x2 -> pacing RED`. */
  then: string;
  /** How often the root's fault came again after the root. */
  repeats: number;
  inFlight: OpenCall[];
  /** The guard that stopped this trouble. */
  caughtBy: string | null;
  fix: string;
  /** The `n` of the lines that each conclusion rests on. */
  evidence: { root: number[]; then: number[]; caughtBy: number[]; fix: number[] };
  imported?: ImportNote;
}

/** Says what happened at the end of a trail, its recorded cause, what the bot did next, and which guard stopped it. */
export function analyze(trail: Trail, options: AnalyzeOptions = {}): Analysis {
  if (!Array.isArray(trail?.entries)) throw badOption('trail', 'what load() resolves to or trail() returns', trail);
  return analysisOf(trail, diagnose(trail, checkedFixes(options?.fixes)));
}

export function analysisOf(trail: Trail, diagnosis: Diagnosis): Analysis {
  const { events, rooted, run, freeze, fix } = diagnosis;
  const then = thenOf(diagnosis);
  return {
    session: trail.session,
    reason: trail.reason,
    at: trail.at,
    lines: trail.entries.length,
    chain: trail.chain,
    verdict: verdictOf(diagnosis, en),
    ...(trail.ending && { ending: trail.ending }),
    ...(run !== undefined && { run }),
    root: rooted?.root ?? null,
    cause: rooted?.links?.length ? rooted.links : null,
    leads: leadsIn(diagnosis, en),
    waiting: waitingIn(diagnosis, en),
    watched: watchedIn(trail),
    then: then.text,
    repeats: rooted?.repeats ?? 0,
    inFlight: events.open.map(openCallOf),
    caughtBy: trail.guard ?? freeze?.tool ?? null,
    fix: fix?.text(en) ?? 'nothing to fix',
    evidence: {
      root: evidence(rooted?.lines ?? []),
      then: evidence(then.lines),
      caughtBy: freeze ? [freeze.n] : [],
      fix: evidence(fix?.lines ?? []),
    },
    ...(trail.imported && { imported: trail.imported }),
  };
}

export function verdictOf({ ok, what, ended }: Diagnosis, say: Phrases): Verdict {
  return { ok, text: sentences(what, ended)(say) };
}

export function leadsIn({ leads }: Diagnosis, say: Phrases): Analysis['leads'] {
  return leads.map(({ text, lines }) => ({ text: text(say), lines: evidence(lines) }));
}

function waitingIn({ waits }: Diagnosis, say: Phrases): Analysis['waiting'] {
  return waits.map(({ kind, text, ms }) => ({ kind, text: text(say), ms }));
}

function openCallOf({ n, at, tool, kind, args, id, agent }: OpenCall): OpenCall {
  return { n, at, tool, kind, args, ...(id !== undefined && { id }), ...(agent !== undefined && { agent }) };
}

function evidence(lines: number[]): number[] {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  const half = MAX_EVIDENCE_LINES / 2;
  return sorted.length > MAX_EVIDENCE_LINES ? [...sorted.slice(0, half), ...sorted.slice(-half)] : sorted;
}
