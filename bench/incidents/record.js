// Runs real failing and healthy bots, and stores the trail that `blackbox report` would read of each.
// Usage: npm run bench:incidents:record -- [--batch 2] [--name <part of a name>] [--jobs 4]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import PQueue from 'p-queue';
import { CHOICE, chosenIncidents } from './batches.js';
import { runIncident } from './run.js';
import { readTrails, writeTrails } from './stored.js';

const { values: flags } = parseArgs({ options: { ...CHOICE, jobs: { type: 'string', default: '4' } } });
const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** A long text is cut, which can leave only the start of a path. */
function withPathAs(name, path, json) {
  const whole = json.replaceAll(path, name);
  return whole.replace(/\/[^\s"(:…]+…/g, (cut) => (path.startsWith(cut.slice(0, -1).replace(/^\/+/, '/')) ? '…' : cut));
}

/** Without this machine's names, and without the hashes, which were checked when it was read and do not compress. */
function portable({ host, pid, entries, ...trail }, home) {
  const json = JSON.stringify({ ...trail, entries: entries.map(({ prev, xxh, ...line }) => line) });
  return JSON.parse(withPathAs('/bot', home, withPathAs('/app/', CHECKOUT, json)));
}

await new PQueue({ concurrency: Number(flags.jobs) }).addAll(
  chosenIncidents(flags).map((item) => async () => {
    const { trail, home } = await runIncident(item);
    writeTrails(item.batch, { ...readTrails(item.batch), [item.incident.name]: portable(trail, home) });
    console.log(`${String(trail.entries.length).padStart(4)} lines  ${item.incident.name}`);
  }),
);
