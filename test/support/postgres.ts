// A real PostgreSQL server on loopback, for the tests of one file.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { makeCertificate } from './certificate.js';
import { freePort } from './ports.js';

const HOST = '127.0.0.1';
const DEBIAN = '/usr/lib/postgresql';
/** The server refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
/** The user `bot` needs no password. The other two are asked for theirs, in clear text and by SCRAM. */
const ACCESS = `host all plain ${HOST}/32 password
host all hashed ${HOST}/32 scram-sha-256
host all all ${HOST}/32 trust
host replication all ${HOST}/32 trust
`;

const versions = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const bin = [...versions.map((version) => join(DEBIAN, version, 'bin')), ...process.env.PATH.split(delimiter)].find(
  (folder) => ['initdb', 'postgres'].every((program) => fs.existsSync(join(folder, program))),
);

/** For `describe.skipIf`. */
export const lacksPostgres = bin === undefined;
if (lacksPostgres) process.stderr.write('Skipping the tests that need PostgreSQL: initdb was not found.\n');

async function listen(options, settings) {
  const port = await freePort();
  const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const args = ['-D', 'data', '-h', HOST, '-p', port, '-k', '', '-F', ...flags];
  const child = spawn(join(bin, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  const isReady = await new Promise((resolve) => {
    child.on('close', () => resolve(false));
    child.stderr.on(
      'data',
      (text) => log.includes('ready to accept') || ((log += text).includes('ready to accept') && resolve(true)),
    );
  });
  if (isReady) return { child, port };
  // Another test may have taken the port meanwhile.
  if (log.includes('already in use')) return listen(options, settings);
  throw new Error(`PostgreSQL did not start: ${log}`);
}

/** The server offers TLS too. `env` has the variables by which both drivers find it. */
export async function startPostgres() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
  if (OWNER.uid) fs.chownSync(folder, OWNER.uid, OWNER.gid);
  const options = { cwd: folder, env: { LC_ALL: 'C' }, ...OWNER };
  execFileSync(join(bin, 'initdb'), ['-D', 'data', '-U', 'bot', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  fs.writeFileSync(join(folder, 'data', 'pg_hba.conf'), ACCESS);
  const { key, cert } = makeCertificate(folder);
  if (OWNER.uid) for (const path of [key, cert]) fs.chownSync(path, OWNER.uid, OWNER.gid);
  const tls = { ssl: 'on', ssl_key_file: key, ssl_cert_file: cert };
  const settings = { ...tls, wal_level: 'logical', max_connections: 200, shared_buffers: '16MB' };
  const { child, port } = await listen(options, settings);
  async function stop() {
    if (child.kill('SIGQUIT')) await once(child, 'close');
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return { env: { PGHOST: HOST, PGPORT: String(port), PGUSER: 'bot', PGDATABASE: 'postgres' }, stop };
}

/** Starts a server before the file's tests, and stops it after them. Returns its `env`, filled in once it has started. */
export function usePostgres() {
  const env = {};
  let server;
  beforeAll(async () => {
    if (lacksPostgres) return;
    server = await startPostgres();
    Object.assign(env, server.env);
  }, 60_000);
  afterAll(() => server?.stop());
  return env;
}
