import type { Entry } from '../chain/entry.js';
import { printable, shorten } from '../printable.js';
import type { BadgeTone } from './tones.js';

export interface Badge {
  text: string;
  tone: BadgeTone;
}

const MAX_BADGE_CHARS = 40;

/** The first match decides. Any other tool is coloured by its `kind`. */
const TONES_BY_NAME: [RegExp, BadgeTone][] = [
  [/^mcp[_:./]/i, 'purple'],
  [/^(bash|sh|zsh|shell|powershell|exec|terminal|run_?(shell_?)?command)$|^spawn /i, 'orange'],
  [/^(web|browser|https?|fetch)([^a-z]|$)|^Web[A-Z]|^(GET|HEAD|POST|PUT|PATCH|DELETE|WS|connect) /, 'teal'],
  [/^serve [A-Z-]+ /, 'purple'],
  [/^(Edit|MultiEdit|NotebookEdit|Write)$/, 'blue'],
  [/^(Read|NotebookRead|Grep|Glob|LS)$/, 'grey'],
  // An agent's tools for running itself neither read nor write the user's things, whatever their `kind`.
  [/^(Agent|Task\w*|Todo\w+|Skill|SlashCommand|AskUserQuestion|SendMessage|(Enter|Exit)[A-Z]\w+|Cron\w+)$/, 'purple'],
];

/** `mcp__files__read` is shown as `files:read`. */
export function toolName(tool: string): string {
  return tool.replace(/^mcp__(.+?)__/, '$1:');
}

export function badgeOf({ tool, kind }: Pick<Entry, 'tool' | 'kind'>): Badge {
  const byKind = kind === 'write' ? 'blue' : kind === 'read' ? 'grey' : 'purple';
  const byName = kind === 'guard' ? undefined : TONES_BY_NAME.find(([name]) => name.test(tool))?.[1];
  return { text: shorten(printable(toolName(tool)), MAX_BADGE_CHARS), tone: byName ?? byKind };
}
