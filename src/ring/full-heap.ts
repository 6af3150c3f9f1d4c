// A thread whose heap fills within one tick takes no more samples. Its resident size can be seen from outside it.
import type { Vitals } from '../chain/process.js';

/** A table that doubles can overflow a heap that is only half full. */
const SUDDEN_OVERFLOW_SHARE = 0.5;
/** Any bot grows by this much as it starts. */
const MIN_FULL_HEAP_BYTES = 20 * 2 ** 20;
/** Faster than a heap can grow, so that one look always comes while it is nearly full. */
const MAX_GROWTH_BYTES_PER_MS = 4 * 2 ** 20;
const MIN_POLL_MS = 10;
const MAX_POLL_MS = 500;

export type Sample = Pick<Vitals, 'residentBytes' | 'heapBytes' | 'heapLimitBytes'>;

/** The resident size at which the heap would be full, if nothing else had grown since the sample. */
export function fullBytes({ residentBytes, heapBytes, heapLimitBytes }: Sample): number {
  return residentBytes - heapBytes + Math.max(MIN_FULL_HEAP_BYTES, SUDDEN_OVERFLOW_SHARE * heapLimitBytes);
}

/** How long a heap with this much room cannot fill. */
export function lookAgainMs(roomBytes: number): number {
  return Math.min(MAX_POLL_MS, Math.max(MIN_POLL_MS, roomBytes / MAX_GROWTH_BYTES_PER_MS));
}
