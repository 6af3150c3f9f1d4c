import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.js';
import { BIN, start } from '../support/processes.js';

const SERVER = `process.on('SIGINT', () => console.log('SIGINT')).on('SIGTERM', () => process.exit(42));
process.stdin.pipe(process.stdout);`;

test("a signal to the proxy's whole group reaches the server once", async () => {
  const args = [BIN, 'mcp', '--dir', scratchFolder(), '--', process.execPath, '-e', SERVER];
  const proxy = start(process.execPath, args, { detached: true });
  proxy.child.stdin.write('ready\n');
  await proxy.printed('ready');
  process.kill(-proxy.child.pid, 'SIGINT');
  await proxy.printed('SIGINT');
  expect(await proxy.kill('SIGTERM')).toMatchObject({ status: 42, stdout: 'ready\nSIGINT\n' });
});
