// Installs each runtime once, into the user's cache folder, and says how to start a script on it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'black-box-recorder');

function fromNpm(name, version, env) {
  const folder = join(CACHE, `${name}-${version}`);
  const program = join(folder, 'node_modules/.bin', name);
  if (!fs.existsSync(program)) {
    fs.mkdirSync(folder, { recursive: true });
    // The package's install script moves the program for this system into place.
    fs.writeFileSync(join(folder, 'package.json'), JSON.stringify({ allowScripts: { [name]: true } }));
    execFileSync('npm', ['install', '--no-audit', '--no-fund', `${name}@${version}`], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
  }
  return { folder, program, title: `${name} ${version}` };
}

export const INSTALLERS = {
  bun() {
    const env = { DO_NOT_TRACK: '1' };
    const { program, title } = fromNpm('bun', '1.5.0', env);
    return { title, command: [program, '--no-install'], env, preload: '--preload' };
  },
  deno() {
    const env = { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: join(CACHE, 'deno-dir') };
    const { folder, title } = fromNpm('deno', '2.9.6', env);
    // The program itself, not the package's launcher, so that a kill reaches it.
    return {
      title,
      command: [join(folder, 'node_modules/deno/deno'), 'run', '--allow-all', '--no-lock'],
      env,
      preload: '--require',
    };
  },
  /** Needs `wine` and `micromamba`. */
  wine() {
    const folder = join(CACHE, 'node-20-windows');
    const env = { WINEPREFIX: join(CACHE, 'wine'), WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=' };
    const run = (program, ...args) => execFileSync(program, args, { env: { ...process.env, ...env }, stdio: 'ignore' });
    if (!fs.existsSync(join(folder, 'node.exe'))) {
      run(
        'micromamba',
        'create',
        '-y',
        '-p',
        folder,
        '--platform',
        'win-64',
        '-c',
        'conda-forge',
        'nodejs=20',
        '--no-deps',
      );
    }
    if (!fs.existsSync(env.WINEPREFIX)) {
      run('wine', 'wineboot', '-i');
      run('wine', 'winecfg', '-v', 'win10');
    }
    return {
      title: "Windows' Node 20 under Wine",
      command: ['wine', join(folder, 'node.exe')],
      env,
      pathOf: (path) => `Z:${path}`,
    };
  },
};
