// The latency that `blackbox mcp` adds to a call, beside a direct connection and two plain relays.
// Usage: npm run build && npx tsx bench/proxy.ts [calls] [folder on the disk to measure]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const CALLS = Number(process.argv[2] ?? 3000);
const WARM_UP_CALLS = 1000;
const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const folder = mkdtempSync(join(resolve(process.argv[3] ?? tmpdir()), 'blackbox-bench-'));
const server = [pathOf('../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'), folder];

// The cheapest syncs there are: each message is written over space that is already reserved.
const SYNCS = `
  const fs = require('fs'), fd = fs.openSync(${JSON.stringify(join(folder, 'log'))}, 'w'), size = 2 ** 18;
  for (let at = 0; at < size; at += 4096) fs.writeSync(fd, Buffer.alloc(4096, 32));
  fs.fsyncSync(fd);
  let at = 0;
  for (const stream of [process.stdin, child.stdout]) stream.on('data', (chunk) => {
    at = (at + fs.writeSync(fd, chunk, 0, chunk.length, at)) % size;
    fs.fdatasyncSync(fd);
  });`;
const relay = (extra: string) => `
  const child = require('child_process').spawn(process.execPath, process.argv.slice(1));
  ${extra}
  process.stdin.pipe(child.stdin);
  child.stdout.pipe(process.stdout);`;

const ROUTES = {
  direct: server,
  'plain relay': ['-e', relay(''), ...server],
  'plain relay and two syncs': ['-e', relay(SYNCS), ...server],
  'blackbox mcp': [pathOf('../dist/bin.cjs'), 'mcp', '--dir', join(folder, 'box'), '--', process.execPath, ...server],
};

const path = join(folder, 'note.txt');
writeFileSync(path, 'A short note.\n'.repeat(10));
const routes = [];
for (const [name, args] of Object.entries(ROUTES)) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  routes.push({ name, client, times: [] as number[] });
}

// In turn, so that a busy moment of the machine falls on all alike.
for (let round = -WARM_UP_CALLS; round < CALLS; round++) {
  for (const { client, times } of round % 2 === 0 ? routes : routes.toReversed()) {
    const startMs = performance.now();
    const { isError } = await client.callTool({ name: 'read_text_file', arguments: { path } });
    if (isError) throw new Error('The call failed.');
    if (round >= 0) times.push(performance.now() - startMs);
  }
}
for (const { client } of routes) await client.close();
rmSync(folder, { recursive: true });

const quantile = (times: number[], share: number) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];
const medians = routes.map(({ times }) => quantile(times, 0.5));
const rows = routes.map(({ name, times }, index) => [
  name,
  {
    'median ms': Number(medians[index].toFixed(2)),
    'added ms': Number((medians[index] - medians[0]).toFixed(2)),
    'p99 ms': Number(quantile(times, 0.99).toFixed(2)),
  },
]);
console.table(Object.fromEntries(rows));
const [direct, , goal, ours] = medians;
console.log(
  `blackbox mcp adds ${((ours - direct) / (goal - direct)).toFixed(2)} times what a relay and two syncs add.`,
);
