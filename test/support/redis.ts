// A real Redis on loopback, which keeps nothing on disk.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { makeCertificate } from './certificate.js';
import { freePort } from './ports.js';

export const hasRedis = !spawnSync('redis-server', ['--version']).error;
if (!hasRedis) console.warn('redis-server is not installed, so the tests that need it are skipped.');

/** `args` are more of the server's options. With `hasTls`, it also listens at `tlsPort`, with the certificate `cert`. */
export async function startRedis({ args = [], hasTls = false, port: wanted } = {}) {
  const dir = fs.mkdtempSync(join(tmpdir(), 'blackbox-redis-'));
  const [port, tlsPort] = [wanted ?? (await freePort()), hasTls ? await freePort() : 0];
  const { key, cert } = hasTls ? makeCertificate(dir) : {};
  const tls = ['--tls-port', tlsPort, '--tls-key-file', key, '--tls-cert-file', cert, '--tls-auth-clients', 'no'];
  const all = ['--bind', '127.0.0.1', '--port', port, '--save', '', ...(hasTls ? tls : []), ...args];
  const child = spawn('redis-server', all.map(String), { cwd: dir, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'close').then(() => fs.rmSync(dir, { recursive: true, force: true }));
  let log = '';
  const ready = new Promise((resolve) =>
    child.stdout.on('data', (text) => /Ready to accept/.test((log += text)) && resolve(true)),
  );
  if (await Promise.race([ready, ended]))
    return { port, tlsPort, cert, pid: child.pid, stop: () => (child.kill('SIGKILL'), ended) };
  // Another test may have taken the port meanwhile.
  if (!wanted && /already in use/.test(log)) return startRedis({ args, hasTls });
  throw new Error(`redis-server did not start: ${log}`);
}
