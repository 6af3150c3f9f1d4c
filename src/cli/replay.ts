import type { Command } from 'commander';
import { BlackboxError, messageOf } from '../errors.js';
import { type Groups, groupsIn } from '../incidents/groups.js';
import { folderOf } from '../replay/html-folder.js';
import { plural } from '../printable.js';
import { replayPage } from '../replay/html.js';
import type { Lang } from '../replay/labels.js';
import { viewSource } from '../replay/source.js';
import { runFullScreen } from '../replay/terminal/full-screen.js';
import { plainText } from '../replay/terminal/plain.js';
import { Viewer } from '../replay/terminal/viewer.js';
import { buildView, DEFAULT_BEFORE, MAX_BEFORE } from '../replay/view-model.js';
import { FILE_MODE, nodeDisk } from '../ring/node-disk.js';
import { jsonOption, langOption, pathArgument, ringOption, runOption, wholeNumber } from './arguments.js';
import { chooseAmongSlots } from './choose.js';
import { print, printJson, tell, wantsColor } from './output.js';
import { replaceFile } from './replace-file.js';

/** How many entries are read from a folder's other snapshots. */
const MAX_READ_ENTRIES = { page: 200_000, hint: 10_000 };
const MAX_TOLD = 3;

interface Flags {
  before: number;
  lang: Lang;
  ring?: boolean;
  run?: string;
  html?: string;
  json?: boolean;
}

/** `replay --html crash.jsonl` is an easy slip, and must not cost the snapshot. */
function refuseToReplace(file: string): void {
  const type = nodeDisk.stat(file)?.type;
  if (type === undefined || (type === 'file' && /\.html?$/i.test(file))) return;
  throw new BlackboxError(
    'BLACKBOX_BAD_OPTION',
    `${file} exists and is not an .html file. --html names the page to write: replay [path] --html page.html`,
  );
}

function writePage(file: string, page: string): void {
  try {
    replaceFile(file, page, FILE_MODE);
  } catch (cause) {
    throw new BlackboxError('BLACKBOX_DISK', `${file} cannot be written: ${messageOf(cause)}.`, { cause });
  }
}

function tellOthers({ groups: [, ...others], unread }: Groups): void {
  for (const { path, count } of others.slice(0, MAX_TOLD))
    tell(`Not shown: another incident${count > 1 ? `, ${count} times` : ''}, in ${path}.`);
  if (others.length > MAX_TOLD) tell(`Not shown: ${others.length - MAX_TOLD} more, which --html lists.`);
  if (unread > 0) tell(`Not read: ${plural(unread, 'older snapshot')}, which \`blackbox list\` shows.`);
}

async function replay(path: string, { ring, run, html, json, before, lang }: Flags): Promise<void> {
  if (html !== undefined) refuseToReplace(html);
  const picked = await chooseAmongSlots(path, { ring, run });
  const { trail, place, later } = picked;
  const source = viewSource(trail, { lang, later });
  const found =
    place && (await groupsIn(path, picked, html === undefined ? MAX_READ_ENTRIES.hint : MAX_READ_ENTRIES.page));
  if (html !== undefined) {
    writePage(html, replayPage(source, { before }, found && folderOf(path, found, source)));
    return json ? printJson({ path: html }) : print(html);
  }
  if (found) tellOthers(found);
  const view = buildView(source, { before });
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  if (json) printJson({ ...view, labels: undefined });
  else if (isInteractive) await runFullScreen(new Viewer(view, trail), wantsColor());
  else process.stdout.write(plainText(view));
}

export function addReplay(program: Command): void {
  program
    .command('replay')
    .description('give the verdict, and step through the incidents and the calls that led to each')
    .addArgument(pathArgument())
    .option(
      '--before <n>',
      `calls to list before an incident, 1 to ${MAX_BEFORE}`,
      wholeNumber(1, MAX_BEFORE),
      DEFAULT_BEFORE,
    )
    .addOption(ringOption())
    .addOption(runOption().conflicts('ring'))
    .option('--html <file>', 'write one self-contained page instead')
    .addOption(langOption())
    .addOption(jsonOption('print the view as JSON'))
    .action(replay);
}
