// An incident has these keys:
//   name, source   What happens, and the GitHub issue or pull request that describes that kind of failure.
//                  The name of a bot that only looks as if it failed begins with "healthy".
//   bot(context)   Runs in a process of its own. `bot.js` makes the context.
//   truth          What a right report says; see `score.js`.
//   http, socket, model, tcp   What the servers on loopback do; see `server.js`.
//   record         The bot has no recorder in it, and runs under `blackbox record`.
//   flags, shell   Node's flags, and a shell script that starts the bot with "$@".
//   then           What follows the bot's `ready()`, in order: a number waits that many ms, a signal's name sends it,
//                  and a function acts as the bot's users. It gets `{ pid, ended }`, and the `url` that `ready` was given.
//                  Without it, the report is taken when the bot has ended. If no signal ends it, the bot is still running.
//   starts         How many times the bot is started in the same folder. Default 1.
import first from './batch-1.js';
import second from './batch-2.js';
import third from './batch-3.js';
import fourth from './batch-4.js';
import fifth from './batch-5.js';
import sixth from './batch-6.js';
import seventh from './batch-7.js';

export const BATCHES = { 1: first, 2: second, 3: third, 4: fourth, 5: fifth, 6: sixth, 7: seventh };

/** The flags that choose some incidents, for `parseArgs`. */
export const CHOICE = { batch: { type: 'string', multiple: true }, name: { type: 'string', default: '' } };

export function chosenIncidents({ batch: batches, name = '' } = {}) {
  const chosen = Object.entries(BATCHES)
    .filter(([batch]) => batches?.includes(batch) ?? true)
    .flatMap(([batch, incidents]) => incidents.map((incident, index) => ({ batch, index, incident })))
    .filter(({ incident }) => incident.name.includes(name));
  if (chosen.length === 0) throw new Error('No incident has that batch and name.');
  return chosen;
}
