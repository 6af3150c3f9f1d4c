// A session's calls, as one hook sees them. It remembers nothing, so the ring says which have begun and ended.
import { type Call, pairCalls } from '../../chain/calls.js';
import type { Fields, OpenCall } from '../../chain/entry.js';
import { canonicalJson } from '../../chain/json.js';
import type { Trail } from '../../chain/trail.js';
import type { RecorderCore } from '../../recorder/core.js';
import { isoNow } from '../../clock.js';
import { verifyContents } from '../../ring/contents.js';
import { argsOf, kindOf, type Mention, type Outcome, roleOf } from '../calls.js';
import { lastLineOf } from './search.js';

type Ending = Outcome & { ms?: unknown };

export class SessionCalls {
  constructor(readonly core: RecorderCore) {}

  /** Whether lines of this session have left the ring. */
  get hasWrapped(): boolean {
    const { buffer, identity } = this.core.writer;
    return buffer.older.firstN > identity.sinceN;
  }

  /** The start line that a call has, or would have. */
  describe({ tool_name: tool, tool_input, tool_use_id: id, agent_id: agent }: Mention): Fields {
    const args = argsOf(tool, tool_input);
    return this.core.redactor.event({ tool, kind: kindOf(tool), role: roleOf(tool), args, id, agent, phase: 'start' });
  }

  begin(mention: Mention): void {
    const fields = this.describe(mention);
    if (!this.#find(fields)) this.core.writer.append(fields);
  }

  /** Writes a call's outcome, unless it has one or `judge` gives none. */
  end(mention: Mention, judge: (start: OpenCall | undefined) => Ending | undefined): void {
    const fields = this.describe(mention);
    const start = this.#find(fields);
    if (start === 'ended') return;
    const ending = judge(start);
    if (ending) this.#answer(fields, start, ending);
  }

  endOpen(call: OpenCall, ending: Ending): void {
    const { tool, kind, role, id, agent, args } = call;
    const fields = { ...this.core.redactor.event({ kind, role }), tool, id, agent, args: canonicalJson(args) };
    this.#answer(fields, call, ending);
  }

  /** Oldest first. */
  openCalls(): Call[] {
    if (this.core.writer.buffer.checkpoint().openCalls.length === 0) return [];
    const trail = this.trail();
    return pairCalls(trail).filter(({ state, n }) => state === 'open' && n >= trail.sinceN!);
  }

  /** Decodes the whole ring, so it is not for the events that every call has. */
  trail(): Trail {
    const contents = this.core.writer.contents();
    const { session, sinceN, openCalls } = contents;
    return { ...verifyContents(contents), session, sinceN, openCalls, reason: 'closed', at: isoNow() };
  }

  #answer(fields: Fields, start: OpenCall | undefined, ending: Ending): void {
    // Another hook may have rewritten the input since, and a result line repeats its start line's.
    if (start && 'xxh' in start) fields.args = canonicalJson(start.args);
    this.core.writer.append(this.core.redactor.outcome(fields, ending, null), start);
  }

  #find({ id }: Fields): OpenCall | 'ended' | undefined {
    const { buffer, identity } = this.core.writer;
    if (id === undefined) return undefined;
    const { current, older } = buffer.image();
    const line = lastLineOf(id, current as Buffer) ?? lastLineOf(id, older as Buffer);
    if (line && line.n >= identity.sinceN) return line.phase === 'start' ? line : 'ended';
    return buffer.checkpoint().openCalls.find((call) => call.id === id);
  }
}
