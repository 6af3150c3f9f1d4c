// Every number that a trail is judged by, with its reason.

// A failing operation

/** One failure is chance, and its retry may be too. A third is a pattern. */
export const FAILURES_IN_A_ROW = 3;
/** The calls of an operation that show how it is doing now. */
export const RECENT_CALLS = 20;
/** With fewer failures than this among them, a share says nothing. */
export const FREQUENT_FAILURES = 5;
/** Healthy bots lose a call in four to refusals that they expect and deal with. */
export const FREQUENT_SHARE = 1 / 3;
/** Servers recycle healthy connections, but not more often than this. */
export const CONNECTION_HELD_MS = 60_000;
/** A bot cancels the losers of a race at once, so within this time of the winner's end even on a busy machine. */
export const RACE_MS = 100;
/** A bot asks a few mirrors at once, and more calls than this are a batch. */
export const MAX_RACERS = 4;

// Causes

/** No error is passed on through more layers than this, and a longer chain is one error that many calls share. */
export const MAX_LINKS = 20;

// What is over

/** A bot that has run this long without a fact showing itself again is no longer suffering from it. */
export const STALE_MS = 3_600_000;
/** A frozen bot may still report and say goodbye, but not for this many successful calls. */
export const MOVED_ON_CALLS = 20;
/** Fewer are enough if they differ from each other, since new work says more than a repeated call. */
export const MOVED_ON_DIFFERENT_CALLS = 10;

// Telling a person

/** A restart of a service or a short burst of errors is over within this time. */
export const LASTING_MS = 30_000;

// Open and slow calls

/** Healthy calls vary by a few times their usual latency, and seldom by this many. */
export const LATE_FACTOR = 5;
/** With fewer latencies than this, an open call must be late by that factor twice over. */
export const OVERDUE_SAMPLES = 3;
/** A garbage collection or a busy machine can delay any call by nearly this much. */
export const OVERDUE_MS = 1000;
/** A first call may still be connecting or warming up for this long. */
export const JUST_STARTED_MS = 5000;
/** A running bot's only call is named after this long, though nothing shows how long it should take. */
export const LONG_RUNNING_MS = 30_000;
/** A call that succeeded faster than this has kept nobody waiting, however fast its tool is. */
export const SLOW_MS = 500;
/** Quartiles of fewer latencies are chance, and older latencies than the last few dozen are out of date. */
export const SLOW_SAMPLES = { least: 5, most: 32 };

// Loops

/** A model may check a result twice, and try a third time to be sure. */
export const LOOP_SAME_CALLS = 4;
/** A cycle that has come round twice may be a retry. */
export const LOOP_ROUNDS = 3;
/** Waiting is what a poll is for, so it gets longer before it counts as getting nowhere. */
export const LOOP_POLL_ROUNDS = 8;
/** Longer cycles do not repeat exactly, and each length costs a pass over the calls. */
export const LOOP_CYCLE_CALLS = 6;
/** After a loop, a model may make this many calls to other tools, such as one that hands in its answer. */
export const LOOP_CLOSING_CALLS = 2;

// Memory

/** V8 may count one function's bytes twice, so "most" of a growth is more than two thirds. */
export const MOST_SHARE = 0.7;
export const GROWTH = {
  /** Memory that has not grown by half may only be varying. */
  factor: 1.5,
  /** Healthy bots gain less than this from compiled code and small caches. */
  heapBytes: 32 * 2 ** 20,
  /** And less than this from Buffers that wait to be collected. */
  outsideBytes: 128 * 2 ** 20,
  /** Growing once or twice is loading something. */
  times: 3,
  /** Caches and pools fill for this long after a start. */
  warmUpMs: 300_000,
  /** A start-up seldom takes this much more memory each second for this long. */
  fast: { bytesPerSecond: 4 * 2 ** 20, ms: 15_000 },
  /** The pace of one leak varies by this much with the bot's load, and as the collector slows it. */
  paceFactor: 3,
};

// Leads and advice

/** A person reads no further. */
export const MAX_LEADS = 5;
export const MAX_WAITS = 10;
/** Fewer calls show no rhythm. */
export const STEADY_CALLS = 5;
/** Calls that follow each other faster than this are a batch, which is meant to end. */
export const STEADY_INTERVAL_MS = 100;
/** Calls that a timer makes are never further apart than this many times their usual interval. */
export const STEADY_SPREAD = 3;
/** One tool result is named for a full context if it brought this share of all the growth. */
export const LARGE_GROWTH_SHARE = 0.4;
/** A timer can fire a millisecond early, and both of its times are rounded. */
export const CLOCK_SLACK_MS = 2;
