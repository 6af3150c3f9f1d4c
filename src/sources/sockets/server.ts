// The lines of all connections to one address. They have a budget, so that a storm of reconnects pushes out no call.
import type { Role } from '../../chain/entry.js';
import { FAILURES_IN_A_ROW } from '../../chain/thresholds.js';
import { monotonicMs, setTimeout } from '../../clock.js';
import type { Outcome } from '../../outcome/outcome.js';
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import { protocolAtPort } from './unread-protocols.js';

const FAILURES_AT_ONCE = 10;
const MS_FOR_EACH_MORE = 10_000;

export class Server {
  /** The one last seen there. */
  protocol: string | undefined;
  /** Its last line is a failure. */
  isFailing = false;
  readonly #tap: Tap;
  readonly #address: string;
  #tool = '';
  #successes = 0;
  #budget = FAILURES_AT_ONCE;
  #budgetAtMs = 0;
  /** The latest failure beyond the budget. It is written later, unless a success comes first. */
  #held: [Outcome, Role] | undefined;
  #unwritten = 0;
  #isTimerSet = false;

  constructor(tap: Tap, address: string) {
    this.#tap = tap;
    this.#address = address;
    this.protocol = protocolAtPort(address);
  }

  /** Opens a call for a connection that keeps the bot waiting. */
  open(role: Role, explain: () => string): OpenCall {
    // A connection serves whoever comes later, so it belongs to no run.
    return this.#tap.callFor(undefined, { tool: this.#name(), role, explain });
  }

  /** Writes an outcome, as the end of `call` if there is one. */
  record(outcome: Outcome, role: Role, call?: OpenCall): void {
    // A pool's idle connections are closed together, and must leave the budget to the refusals that may follow.
    if (role === 'background' && this.isFailing && !call) return;
    if (call) call.end(outcome);
    // More successes in a row tell a reader nothing new.
    else if (outcome.ok ? this.#successes < FAILURES_IN_A_ROW : this.#spend()) this.#write(outcome, role);
    else if (!outcome.ok) return this.#hold(outcome, role);
    this.#held = undefined;
    this.isFailing = !outcome.ok;
    this.#successes = outcome.ok ? this.#successes + 1 : 0;
  }

  /** A success ends a streak only under the name of its failures, so a protocol that is learned then has to wait. */
  #name(): string {
    if (!this.isFailing) this.#tool = ['connect', this.protocol, this.#address].filter(Boolean).join(' ');
    return this.#tool;
  }

  #write(outcome: Outcome, role: Role): void {
    const note = this.#unwritten > 0 ? `failures since its last line: ${this.#unwritten} more` : outcome.note;
    this.#unwritten = 0;
    this.#tap.asCaller(undefined, () => this.#tap.record({ tool: this.#name(), role, ...outcome, note }));
  }

  #spend(): boolean {
    const nowMs = monotonicMs();
    this.#budget = Math.min(FAILURES_AT_ONCE, this.#budget + (nowMs - this.#budgetAtMs) / MS_FOR_EACH_MORE);
    this.#budgetAtMs = nowMs;
    return this.#budget >= 1 && this.#budget-- > 0;
  }

  #hold(outcome: Outcome, role: Role): void {
    this.#held = [outcome, role];
    this.#unwritten++;
    if (this.#isTimerSet) return;
    this.#isTimerSet = true;
    setTimeout(() => {
      this.#isTimerSet = false;
      if (!this.#held) return;
      this.#unwritten--;
      this.record(...this.#held);
    }, MS_FOR_EACH_MORE).unref();
  }
}
