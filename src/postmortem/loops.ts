// A model goes round in circles: its calls repeat, alone or in a short cycle, and their results do not change.
import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { isObject } from '../chain/json.js';
import {
  LOOP_CLOSING_CALLS,
  LOOP_CYCLE_CALLS,
  LOOP_POLL_ROUNDS,
  LOOP_ROUNDS,
  LOOP_SAME_CALLS,
} from '../chain/thresholds.js';
import { grouped } from '../grouped.js';

/** A model's own tools have no `role`, since its traffic shows only their names. */
const POLL =
  /poll|wait|sleep|watch|listen|heartbeat|^ping|stat(?:us|e)(?![a-z])|progress|updates|events|inbox|messages|notifications/i;

/** One call to a tool, as a tool's own line or a model's traffic shows it. */
interface Use {
  tool: string;
  /** Equal for two uses if the second got no further. */
  digest: unknown;
  /** The line where it was asked for, and the line that has its result. */
  n: number;
  line: Entry;
  /** Only where the tool's own call was recorded. */
  call?: Call;
}

/** The tool calls that a model made for one answer. */
interface Turn {
  uses: Use[];
  /** The model's last call so far. */
  asked?: Call;
  /** The line of the answer, if one came. */
  answer?: Entry;
}

export interface Loop {
  uses: Use[];
  cycle: Use[];
  /** The line that shows that the model went on. */
  left?: Entry;
}

/** Each run is judged by itself. */
export function loopsOf(calls: Call[]): Loop[] {
  const known = calls.filter(({ result, role }) => !role && (result?.model ?? result?.digest) !== undefined);
  return [...grouped(known, ({ run }) => run).values()].flatMap(loopsIn);
}

function loopsIn(calls: Call[]): Loop[] {
  const loops = turnsOf(calls).flatMap((turn) => loopEnding(turn) ?? []);
  // A loop may show both in the tools' lines and in the model's traffic. The tools' lines say more.
  const seenByTools = new Set(loops.flatMap(({ cycle }) => cycle.flatMap(({ call }) => call?.tool ?? [])));
  return loops.filter(
    (loop) => (loop.cycle[0]!.call || !loop.cycle.some(({ tool }) => seenByTools.has(tool))) && !isExplained(loop),
  );
}

/** The tools' lines are told apart by their subagent, and the model's traffic by its conversation. */
function turnsOf(calls: Call[]): Turn[] {
  const turns: Turn[] = [];
  const current = new Map<string, Turn>();
  function turnOf(key: string): Turn {
    if (!current.has(key) || current.get(key)!.answer) current.set(key, turns[turns.push({ uses: [] }) - 1]!);
    return current.get(key)!;
  }
  for (const call of calls) {
    const { tool, n, result: line } = call;
    if (!line) continue;
    const caller = `${call.agent} ${call.parent} ${line.runSeq}`;
    const model: unknown = line.model;
    if (!isObject(model)) {
      // A call with no digest may be the bot's own, such as a heartbeat or a request that a tool made.
      if (line.digest !== undefined) turnOf(caller).uses.push({ tool, digest: line.digest, n, line, call });
    } else if (call.state === 'ok') {
      // Only a request that succeeded counts, since each retry brings the same results again.
      const turn = turnOf(`${caller} ${model.conversation}`);
      const isRepeat = model.messages !== undefined && model.messages === turn.asked?.result!.model!.messages;
      for (const result of Array.isArray(model.results) && !isRepeat ? model.results.filter(isObject) : [])
        turn.uses.push({ tool: String(result.tool), digest: result.digest, n: turn.asked?.n ?? n, line });
      turn.asked = call;
      if (!Array.isArray(model.calls) || model.calls.length === 0) turn.answer = turnOf(caller).answer = line;
    }
  }
  return turns;
}

const isAlike = (a: Use, b: Use): boolean => a.digest !== undefined && a.digest === b.digest && a.tool === b.tool;

/** The loop that a turn ended in. One that the model worked its way out of is none. */
function loopEnding({ uses, answer }: Turn): Loop | undefined {
  for (let end = uses.length; end >= Math.max(LOOP_SAME_CALLS, uses.length - LOOP_CLOSING_CALLS); end--) {
    for (let length = 1; length <= Math.min(LOOP_CYCLE_CALLS, end); length++) {
      let start = end - length;
      while (start > 0 && isAlike(uses[start - 1]!, uses[start - 1 + length]!)) start--;
      if (end - start < Math.max(LOOP_SAME_CALLS, LOOP_ROUNDS * length)) continue;
      const cycle = uses.slice(start, start + length);
      const closing = uses.slice(end);
      // A new result from one of its tools is progress.
      if (closing.some((use) => cycle.some(({ tool }) => tool === use.tool))) return undefined;
      return { uses: uses.slice(start, end), cycle, left: answer ?? closing[0]?.line };
    }
  }
  return undefined;
}

/** Whether the repeats are polling, or the retries of a failure that is a better root. */
function isExplained({ uses, cycle, left }: Loop): boolean {
  // MCP numbers its calls. Its caller may be a timer and no model, which polls for as long as it likes.
  const mayBeTimer = typeof cycle[0]!.call?.id === 'number';
  const isPoll = cycle.some(({ tool }) => POLL.test(tool));
  if (isPoll && (mayBeTimer || left || uses.length < LOOP_POLL_ROUNDS * cycle.length)) return true;
  const failures = cycle.filter(({ call }) => call?.state === 'failed').map(({ line }) => line);
  if (failures.length < cycle.length) return failures.some((line) => line.retry_after_ms !== null || line.fault);
  return mayBeTimer || failures.some((line) => line.code !== null || line.fault);
}
