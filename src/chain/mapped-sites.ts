// A trail's table from sites in generated code to the sites that they were built from, and the texts that it is for.
import { framesOf } from './frames.js';
import { isObject } from './json.js';
import type { MappedSite, Trail } from './trail.js';

type Lookup = (site: string) => MappedSite | undefined;

const STACK_KEYS = ['stack', 'place'];
/** A pool's note and its error say where its clients were taken. */
export const KEYS_WITH_SITES = [...STACK_KEYS, 'note', 'error'];
const BOT_VALUES = ['args', 'meta', 'result'];
const MAX_DEPTH = 4;
const SITE_IN_PROSE = /(?<=\bat )(?:\/|[A-Za-z]:\\)[^\n;]{1,500}?:\d+:\d+/g;
/** A map names the variables at a position, and not the function around it. So a minifier's name can only be dropped. */
const SHORT_NAME = /(?:^|[ .])[\w$]{1,3} (?:\[as .*)?$/;

function mapRow(row: string, lookup: Lookup): string {
  const [frame] = framesOf(row);
  const mapped = frame?.site && lookup(frame.site);
  if (!mapped) return row;
  const { text, opening: name } = frame;
  const isNamed = name !== '' && !(mapped.hasRenames && SHORT_NAME.test(name));
  const unnamed = text.startsWith('async ') ? `async ${mapped.site}` : mapped.site;
  return row.replace(text, () => (isNamed ? `${name}(${mapped.site})` : unnamed));
}

/** `value` with the sites in its stacks, places and notes replaced. What has none is not copied. */
export function mapSites<Value>(value: Value, lookup: Lookup, key = '', depth = 0): Value {
  if (typeof value === 'string' && STACK_KEYS.includes(key))
    return value.replace(/.+/g, (row) => mapRow(row, lookup)) as Value;
  if (typeof value === 'string' && KEYS_WITH_SITES.includes(key))
    return value.replace(SITE_IN_PROSE, (site) => lookup(site)?.site ?? site) as Value;
  if (typeof value !== 'object' || depth === MAX_DEPTH || BOT_VALUES.includes(key)) return value;
  let copy: Value | undefined;
  for (const inner in value) {
    const mapped = mapSites(value[inner], lookup, inner, depth + 1);
    if (mapped !== value[inner]) (copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Value)[inner] = mapped;
  }
  return copy ?? value;
}

/** The result has no table, so nothing is mapped twice. An earlier process may have run another build, and its lines stay. */
export function withOriginalSites(stored: Trail): Trail {
  const { mappedSites, entries, ...rest } = stored;
  if (!isObject(mappedSites)) return stored;
  const lookup: Lookup = (site) => (typeof mappedSites[site]?.site === 'string' ? mappedSites[site] : undefined);
  const lines = entries.map((line) => (line.n < (stored.sinceN ?? 0) ? line : mapSites(line, lookup)));
  return { ...mapSites(rest, lookup), entries: lines };
}
