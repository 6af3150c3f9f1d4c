// What a statement's text says of its call: its name, and whether it may change anything.
import type { Start } from '../../recorder/tap/types.js';
import { shorten } from '../../printable.js';
import { isWhole, shapeOf, type Token, tokensOf } from './shape.js';

export interface Statement {
  /** As it was sent, with its values. It is never recorded. */
  text: string;
  isCut: boolean;
  /** Such as `insert into members`. */
  name: string;
  table?: string;
  start: Pick<Start, 'tool' | 'kind' | 'args' | 'isBrief'>;
}

interface Action {
  verb: string;
  /** What it acts on, with the word that leads to that. */
  lead?: string;
  subject?: Token;
  isRead?: boolean;
}

/** How much of a statement is read. */
export const MAX_TEXT_BYTES = 16_384;
const MAX_SHAPE_CHARS = 500;
const MAX_NAME_CHARS = 100;
const MAX_CACHED = { count: 2000, chars: 1_000_000 };

const CHANGES_ROWS = /^(?:insert|update|delete|merge)$/;
const QUERIES = /^(?:select|with|values|table|explain|declare)$/;
const CHANGES_NOTHING = /^(?:begin|start|savepoint|set|reset|show|fetch|move|close|listen|unlisten|deallocate)$/;
const DEFINES = /^(?:create|alter|drop|refresh)$/;
/** The others name a cursor, a channel or a savepoint, which is often made up for one use. */
const NAMES_SUBJECT = /^(?:truncate|copy|call|lock)$/;
const FILLER = /^(?:into|from|only|if|not|exists|or|replace|unique|temp|temporary|unlogged|materialized|lateral)$/;

/** Each statement of a text that may hold several. */
function partsOf(tokens: Token[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens)
    if (token.text === ';') parts.push([]);
    else parts.at(-1)!.push(token);
  return parts.filter((part) => part.some(({ word }) => word));
}

function nameAfter(tokens: Token[], at: number, skipped = FILLER): Token | undefined {
  const next = tokens.slice(at + 1, at + 8).find(({ word }) => !skipped.test(word));
  return next?.word ? next : undefined;
}

function actionOfQuery(tokens: Token[]): Action {
  const isCalled = (token: Token | undefined): boolean =>
    Boolean(token && tokens[tokens.indexOf(token) + 1]?.text === '(');
  // Of `extract(day from at)` or of a subquery's table, the one in the fewest brackets counts.
  let [depth, fromDepth, subject] = [0, Infinity, undefined as Token | undefined];
  for (const [at, { text, word }] of tokens.entries()) {
    depth += Number(text === '(') - Number(text === ')');
    const name = word === 'from' && depth < fromDepth && tokens[at - 1]?.word !== 'distinct' && nameAfter(tokens, at);
    if (name) [fromDepth, subject] = [depth, name];
  }
  // A function that is called for its own sake may do anything.
  const called =
    subject ?? tokens.find((token, at) => tokens[at - 1]?.word === 'select' && token.word && isCalled(token));
  const isRead = !isCalled(called) && !tokens.some(({ word }) => word === 'into' || word === 'update');
  return { verb: 'select', lead: subject && 'from', subject: called, isRead };
}

function actionOf(tokens: Token[]): Action {
  const first = tokens.findIndex(({ word }) => word);
  const verb = tokens[first]!.word;
  if (QUERIES.test(verb) || CHANGES_ROWS.test(verb)) {
    const at = tokens.findIndex(
      ({ word }, at) => CHANGES_ROWS.test(word) && !/^(?:for|key)$/.test(tokens[at - 1]?.word ?? ''),
    );
    if (at < 0) return actionOfQuery(tokens);
    const lead = /^(?:into|from)$/.exec(tokens[at + 1]?.word ?? '')?.[0];
    return { verb: tokens[at]!.word, lead, subject: nameAfter(tokens, at) };
  }
  if (DEFINES.test(verb)) {
    const type = nameAfter(tokens, first);
    const isNamed = type?.word === 'table' || type?.word === 'view';
    return { verb, lead: type?.word, subject: isNamed ? nameAfter(tokens, tokens.indexOf(type)) : undefined };
  }
  const subject = NAMES_SUBJECT.test(verb) ? nameAfter(tokens, first, /^(?:table|only)$/) : undefined;
  const isCopyOut = verb === 'copy' && tokens.some(({ word }) => word === 'stdout') && actionOfQuery(tokens).isRead;
  return { verb, subject, isRead: isCopyOut || CHANGES_NOTHING.test(verb) };
}

function read(text: string, isCut: boolean): Statement {
  const tokens = tokensOf(text, isCut);
  const actions = partsOf(tokens).map(actionOf);
  const write = actions.find(({ isRead }) => !isRead);
  // `begin; update …; commit` is named for its update.
  const named = [write, ...actions].find((action) => action?.subject) ?? write ?? actions[0];
  const { verb = 'query', lead, subject } = named ?? {};
  const table = subject?.text.includes('"') ? subject.text.replaceAll('"', '') : subject?.word;
  const name = shorten([verb, lead, table].filter(Boolean).join(' '), MAX_NAME_CHARS);
  const start: Statement['start'] = {
    tool: `postgres ${name}`,
    kind: write ? 'write' : 'read',
    args: { sql: shorten(shapeOf(tokens), MAX_SHAPE_CHARS) },
    isBrief: !write && isWhole(tokens),
  };
  return { text, isCut, name, table, start };
}

const cache = new Map<string, Statement>();
let cachedChars = 0;

/** `isCut`: the text is only the opening of the statement. */
export function statementOf(text: string, isCut = false): Statement {
  const known = cache.get(text);
  if (known?.isCut === isCut) return known;
  if ((cachedChars += text.length) > MAX_CACHED.chars || cache.size >= MAX_CACHED.count) {
    cache.clear();
    cachedChars = text.length;
  }
  const statement = read(text, isCut);
  cache.set(text, statement);
  return statement;
}
