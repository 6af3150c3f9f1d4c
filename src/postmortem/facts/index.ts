import type { FactFinder } from '../fact.js';
import { blockedLoop } from './blocked.js';
import { failingOperations } from './failing.js';
import { freezesOf, mismatches, watchdogLimits } from './guards.js';
import { modelLoops } from './loop.js';
import { outOfMemory } from './memory.js';
import { badExit, death } from './process.js';
import { failedRequests } from './requests.js';
import { cutShortCall, silences, stuckCalls } from './stuck.js';
import { failedRuns, loggedBugs, uncaughtErrors } from './thrown.js';

/** What happened is the first fact of these that stands. */
export const FACT_FINDERS: FactFinder[] = [
  outOfMemory,
  blockedLoop,
  modelLoops,
  uncaughtErrors,
  freezesOf,
  mismatches,
  failedRuns,
  failedRequests,
  loggedBugs,
  stuckCalls,
  silences,
  failingOperations,
  watchdogLimits,
  badExit,
  death,
  cutShortCall,
];
