// A first-run Claude Code that asks no questions, with rules and another plugin that block some calls.
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const BLOCKING_HOOK = 'if grep -q hook-blocks-this; then echo not allowed here >&2; exit 2; fi';
const BLOCKING_MOD = `
export function register(on) {
  on('tool.call', ($, e, next) => (e.command?.includes('mod-blocks-this') ? { deny: 'blocked by a mod' } : next(e)));
  on('tool.check', ($, e, next) =>
    e.input?.command?.includes('mod-refuses-this') ? { decision: 'deny', reason: 'refused by a mod' } : next(e));
}`;

const FILES = {
  'project/notes.txt': 'notes\n',
  'project/.env': 'MODE=test\n',
  '.claude.json': {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: [process.env.ANTHROPIC_API_KEY] },
    projects: { [join(homedir(), 'project')]: { hasTrustDialogAccepted: true } },
  },
  '.claude/settings.json': {
    permissions: {
      defaultMode: 'default',
      allow: ['Bash(echo:*)', 'Bash(ls:*)', 'Bash(tail:*)'],
      deny: ['Bash(rm:*)', 'Read(./.env)'],
    },
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: BLOCKING_HOOK }] }] },
  },
  'others/.claude-plugin/marketplace.json': {
    name: 'others',
    owner: { name: 'test' },
    plugins: [{ name: 'blocker', source: './blocker' }],
  },
  'others/blocker/.claude-plugin/plugin.json': { name: 'blocker', version: '1.0.0' },
  'others/blocker/hooks/hooks.json': { modules: ['./mod.js'] },
  'others/blocker/hooks/mod.js': BLOCKING_MOD,
};

export function furnishHome() {
  for (const [name, content] of Object.entries(FILES)) {
    const path = join(homedir(), name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
}
