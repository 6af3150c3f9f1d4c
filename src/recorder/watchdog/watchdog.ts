// The watchdog's checks in one place. Each one saves a snapshot when its limit is passed.
import { LOGGED_TOOL } from '../../chain/entry.js';
import type { ProcessFacts } from '../../chain/process.js';
import { isServed } from '../../chain/served.js';
import type { Line } from '../../ring/writer/backlog.js';
import type { RecorderCore } from '../core.js';
import type { Runs } from '../runs/runs.js';
import { type BlockWatch, watchForBlocks } from './blocks.js';
import { Expectations } from './expectations.js';
import { LastingTrouble } from './lasting.js';
import { type StallLimits, WATCHDOG } from './limits.js';
import { look } from './look.js';
import { Stalls } from './stalls.js';
import { tokensOf, TOKENS_REASON } from './tokens.js';

export class Watchdog {
  readonly stalls: Stalls;
  limits: StallLimits;
  blocks: BlockWatch | undefined;
  readonly #core: RecorderCore;
  readonly #runs: Runs;
  readonly #onChange: () => void;
  #expectations: Expectations;
  #lasting: LastingTrouble | undefined;
  /** Of the lines outside any run. */
  #tokens = 0;

  /** `onChange` hears that `facts()` has changed. */
  constructor(core: RecorderCore, runs: Runs, limits: StallLimits, onChange: () => void) {
    this.#core = core;
    this.#runs = runs;
    this.#onChange = onChange;
    this.limits = limits;
    this.stalls = new Stalls(limits, (reason) => this.#save(reason));
    this.stalls.saveRuns = (stuck) => {
      if (stuck.some(({ fields }) => fields.runSeq)) onChange();
      // Of nested calls that got stuck together, the last one names the snapshot.
      return stuck
        .toReversed()
        .filter(({ fields }) => !runs.stuck(fields))
        .reverse();
    };
    this.#expectations = this.#expect();
    this.blocks = this.#watchForBlocks();
    this.#watchVerdict();
    core.onSaved = (path) => this.#lasting?.noteSnapshot(path);
  }

  setLimits(limits: StallLimits): void {
    this.limits = limits;
    this.stalls.setLimits(limits);
    this.#expectations.stop();
    this.#expectations = this.#expect();
    this.blocks?.stop();
    this.blocks = this.#watchForBlocks();
    this.#watchVerdict();
  }

  noteLine(line: Line): void {
    this.#lasting?.noteLine(line);
    // A bot that has stopped working still answers its health checks.
    if (!isServed(line.fields) && line.fields.tool !== LOGGED_TOOL) this.stalls.noteLine();
    if (this.#expectations.noteLine(line)) this.#onChange();
    const { maxTokens } = this.limits;
    if (maxTokens === Infinity) return;
    if (this.#runs.countTokens(line.fields, maxTokens) || this.#tokens >= maxTokens) return;
    this.#tokens += tokensOf(line.fields);
    if (this.#tokens >= maxTokens) this.#save(TOKENS_REASON);
  }

  facts(): ProcessFacts {
    const [silences, watchedCalls] = [this.#expectations.silences(), this.stalls.watchedCalls()];
    return { ...(silences.length > 0 && { silences }), ...(watchedCalls.length > 0 && { watchedCalls }) };
  }

  stop(): void {
    this.stalls.stop();
    this.#expectations.stop();
    this.#lasting?.stop();
    this.blocks?.stop();
  }

  #save(reason: string): void {
    this.#onChange();
    this.#core.snapshot({ reason, trigger: 'watchdog', guard: WATCHDOG });
  }

  #expect(): Expectations {
    // A line has its tool's name as the redactor left it.
    const { redactor } = this.#core;
    const entries = Object.entries(this.limits.expect).map(([tool, ms]) => [redactor.event({ tool }).tool, ms]);
    return new Expectations(Object.fromEntries(entries), (tool) => this.#save(`silent ${tool}`));
  }

  #watchVerdict(): void {
    const core = this.#core;
    this.#lasting?.stop();
    if (!this.limits.isOn) return;
    this.#lasting = new LastingTrouble(
      core,
      async (job) => this.blocks?.look(job) ?? look(job, core.store, core.redactor.options),
    );
  }

  #watchForBlocks(): BlockWatch | undefined {
    return watchForBlocks(this.#core, this.limits.blockedMs, () => this.stalls.noteSnapshot());
  }
}
