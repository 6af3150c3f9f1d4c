// Synthetic fault episodes. Each is acted out with `target`, a call of the real run, and returns the `n` of its first line.

const LIMITED = { code: 'RATE_LIMITED', retry_after_ms: 2000 };
const HEARTBEAT = { tool: 'heartbeat', args: {} };
const GET_STATE = { tool: 'get_state', args: { match: 12 } };

/** Fails, then retries 2 to 6 times, doing `meanwhile` before each retry. */
function failing(bot, target, outcome, meanwhile = () => {}) {
  const n = bot.call(target, outcome);
  bot.repeat(2, 6, () => {
    meanwhile();
    bot.call(target, outcome);
  });
  return n;
}

function frozen(bot, n) {
  bot.freeze('pacing', 'RED');
  return n;
}

export const FAULTS = {
  'rate limit and retries': (bot, target) => frozen(bot, failing(bot, target, LIMITED)),
  'one denial': (bot, target) => bot.call(target, { code: 'DENIED' }),
  'expired key, then other tools fail': (bot, target) => {
    const n = bot.call(target, { code: 'KEY_EXPIRED' });
    failing(bot, GET_STATE, { code: 'HTTP_401' });
    return frozen(bot, n);
  },
  'failed digest, then illegal moves': (bot, target) => {
    const n = bot.line({
      tool: 'board',
      kind: 'guard',
      code: 'DIGEST_MISMATCH',
      args: { expected: 'a1', actual: 'b2' },
    });
    bot.repeat(0, 2, () => bot.call(GET_STATE));
    failing(bot, target, { code: 'ILLEGAL_MOVE' });
    return frozen(bot, n);
  },
  // With too few samples there is no spike, so the call is first made at its usual speed.
  'latency spike, then timeouts': (bot, target) => {
    bot.repeat(6, 12, () => bot.call(target));
    const n = bot.call(target, { ok: true, ms: 1000 + bot.usualMs(target.tool) * bot.between(20, 100) });
    bot.repeat(0, 3, () => bot.call(target, { code: 'ETIMEDOUT', ms: 300_000 }));
    return n;
  },
  'a call that never ends': (bot, target) => bot.begin(target),
  'retries, the last in flight': (bot, target) => {
    const n = failing(bot, target, { code: 'ECONNRESET' });
    bot.begin(target);
    return n;
  },
  'failure, then an uncaught error': (bot, target) => {
    const n = bot.call(target, { code: 'HTTP_500' });
    bot.line({ tool: 'unhandledRejection', error: 'HTTP 500' });
    return n;
  },
  'retries beside a healthy subagent': (bot, target) =>
    frozen(
      bot,
      failing(bot, { ...target, agent: 'a' }, LIMITED, () => bot.call({ ...target, agent: 'b' })),
    ),
};

/** Here the same caller succeeds between the failures. If all of it goes through one shell, each success is a recovery. */
export const INTERRUPTED_FAULTS = {
  'retries between heartbeats': (bot, target) =>
    frozen(
      bot,
      failing(bot, target, LIMITED, () => bot.repeat(1, 3, () => bot.call(HEARTBEAT))),
    ),
  'A-B loop of a failure and a read': (bot, target) =>
    frozen(
      bot,
      failing(bot, target, { code: 'ILLEGAL_MOVE' }, () => bot.call(GET_STATE)),
    ),
};
