import type { Verdict } from './names.js';

/** What a rule may ask of the scanner that runs it. */
export interface Scan {
  /** With the user's `keys` and `allow` applied. */
  verdictOn(name: string): Verdict;
  /** Whether `redact.allow` lists this name or value. */
  isAllowed(text: string): boolean;
  /** Runs the rules on text that was decoded out of the text being scanned. */
  holdsSecret(decoded: string): boolean;
}
