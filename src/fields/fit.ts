// Makes fields that are already masked fit a line. Small things stay whole, and large ones share what is left.
import { MAX_FRAME_BYTES } from '../chain/encode.js';
import type { Fields, Json, JsonText } from '../chain/entry.js';
import { canonicalJson, quote } from '../chain/json.js';
import { countInNote, cut, cutNote, detach, MORE_KEYS } from '../redact/marks.js';

const TEXTS = ['tool', 'code', 'id', 'agent', 'note', 'error', 'stack', 'place'] as const;
const VALUES = ['args', 'meta', 'result', 'model'] as const;
export type Part = (typeof TEXTS)[number] | (typeof VALUES)[number];

// A member with less room than this would say nothing, so it is left out and counted.
const LEAST_SHARE_BYTES = 64;
const NOTE_BYTES = 36;
// A number of a run's scope, with its share of their keys.
const SCOPE_NUMBER_BYTES = 20;

const bytesOf = (value: Json): number => Buffer.byteLength(canonicalJson(value));
const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const lengthOf = (text: unknown): number => (typeof text === 'string' ? text.length : 0);

/** Cuts `fields` in place. The parts in `spared` are cut only if they leave the others almost nothing. */
export function fitLine(fields: Fields, maxLineBytes: number, spared: readonly Part[]): Fields {
  // A start line leaves room for its outcome, so that both lines hold the same arguments.
  const roomBytes = Math.floor(
    (maxLineBytes - MAX_FRAME_BYTES - scopeBytes(fields)) * (fields.phase === 'start' ? 0.75 : 1),
  );
  if (mostBytes(fields) <= roomBytes) return fields;

  const parts = fields as Record<Part, string>;
  const isValue = (part: Part): boolean => (VALUES as readonly Part[]).includes(part);
  const sizeOf = (part: Part): number => (isValue(part) ? Buffer.byteLength(parts[part]) : bytesOf(parts[part]));
  const present = [...TEXTS, ...VALUES].filter((part) => typeof parts[part] === 'string');
  const sparedBytes = sum(present.filter((part) => spared.includes(part)).map(sizeOf));
  const canSpare = sparedBytes <= 0.75 * roomBytes;
  const open = canSpare ? present.filter((part) => !spared.includes(part)) : present;
  const shareBytes = fairShare(open.map(sizeOf), roomBytes - (canSpare ? sparedBytes : 0));
  for (const part of open.filter((each) => sizeOf(each) > shareBytes)) {
    parts[part] = detach(
      (part === 'model' ? shrinkModel : isValue(part) ? shrinkJson : shrinkText)(parts[part], shareBytes),
    );
  }
  return fields;
}

/** What says which run a line belongs to. It is never cut. */
function scopeBytes({ run, runSeq }: Fields): number {
  return run === undefined ? 0 : Buffer.byteLength(quote(run)) + SCOPE_NUMBER_BYTES * (2 + (runSeq?.length ?? 0));
}

/** Without measuring: a character takes at most 3 bytes, or 6 if it is not yet escaped. */
function mostBytes({ args, meta, result, model, tool, code, id, agent, note, error, stack, place }: Fields): number {
  const labels = tool.length + lengthOf(code) + lengthOf(id) + lengthOf(agent);
  const texts = labels + lengthOf(note) + lengthOf(error) + lengthOf(stack) + lengthOf(place);
  return 3 * (args.length + lengthOf(meta) + lengthOf(result) + lengthOf(model)) + 6 * texts + 2 * TEXTS.length;
}

/** The largest size at which the sizes, each capped at it, add up to no more than `total`. */
function fairShare(sizes: number[], total: number): number {
  let left = total;
  for (const [i, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - i));
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

function shrinkJson(json: string, maxBytes: number): JsonText {
  return canonicalJson(shrink(JSON.parse(json) as Json, maxBytes));
}

/** Readers rely on the types of its keys, so whole keys go, the largest first. */
function shrinkModel(json: string, maxBytes: number): JsonText {
  const keys = Object.entries(JSON.parse(json) as Record<string, Json>).sort((a, b) => bytesOf(a[1]) - bytesOf(b[1]));
  while (keys.length > 0 && bytesOf(Object.fromEntries(keys)) > maxBytes) keys.pop();
  return canonicalJson(Object.fromEntries(keys));
}

export function shrinkText(text: string, maxBytes: number): string {
  let [fits, tooLong] = [0, Math.min(text.length, maxBytes)];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >>> 1;
    if (bytesOf(cut(text, middle)) <= maxBytes) fits = middle;
    else tooLong = middle;
  }
  return cut(text, fits);
}

function shrink(value: Json, maxBytes: number): Json {
  if (bytesOf(value) <= maxBytes) return value;
  if (typeof value === 'string') return shrinkText(value, maxBytes);
  if (typeof value !== 'object' || value === null || maxBytes < NOTE_BYTES) return '…';
  return Array.isArray(value) ? shrinkArray(value, maxBytes - NOTE_BYTES) : shrinkObject(value, maxBytes - NOTE_BYTES);
}

interface Member {
  /** In an array, the end that it belongs to. */
  key: string;
  value: Json;
  valueBytes: number;
  /** Its key and punctuation. */
  frameBytes: number;
}

/** The first members that fit, each shrunk to its share. */
function share(members: Member[], roomBytes: number): Member[] {
  // A few items that can be read explain more than many stumps.
  const leastBytes = Math.max(LEAST_SHARE_BYTES, roomBytes >> 4);
  let left = roomBytes;
  const tooMany = members.findIndex((each) => (left -= each.frameBytes + Math.min(each.valueBytes, leastBytes)) < 0);
  const kept = tooMany < 0 ? members : members.slice(0, tooMany);
  const shareBytes = fairShare(
    kept.map((each) => each.valueBytes),
    roomBytes - sum(kept.map((each) => each.frameBytes)),
  );
  return kept.map((each) => (each.valueBytes > shareBytes ? { ...each, value: shrink(each.value, shareBytes) } : each));
}

function shrinkArray(items: Json[], roomBytes: number): Json[] {
  const noteAt = items.findIndex((item) => countInNote(item) > 0);
  const [head, tail] = noteAt < 0 ? [items, items] : [items.slice(0, noteAt), items.slice(noteAt + 1)];
  const count = noteAt < 0 ? items.length : items.length - 1;
  // From both ends inwards, so that the middle is what does not fit.
  const members: Member[] = [];
  for (let i = 0; members.length < count; i++) {
    for (const [key, value] of [
      ['tail', tail.at(-1 - i)],
      ['head', head[i]],
    ] as const) {
      if (value !== undefined && members.length < count)
        members.push({ key, value, valueBytes: bytesOf(value), frameBytes: 1 });
    }
  }
  const kept = share(members, roomBytes);
  const keptOf = (end: string): Json[] => kept.filter(({ key }) => key === end).map(({ value }) => value);
  const leftOut = countInNote(items[noteAt]) + count - kept.length;
  return [...keptOf('head'), ...(leftOut > 0 ? [cutNote(leftOut, 'items')] : []), ...keptOf('tail').reverse()];
}

function shrinkObject(object: Record<string, Json>, roomBytes: number): Json {
  const cutBefore = countInNote(object[MORE_KEYS]);
  const members = Object.entries(object)
    .filter(([key]) => key !== MORE_KEYS || cutBefore === 0)
    .map(([key, value]) => ({ key, value, valueBytes: bytesOf(value), frameBytes: bytesOf(key) + 2 }))
    .sort((a, b) => a.valueBytes - b.valueBytes);
  const kept = share(members, roomBytes).map(({ key, value }): [string, Json] => [key, value]);
  const leftOut = cutBefore + members.length - kept.length;
  return Object.fromEntries(leftOut > 0 ? [...kept, [MORE_KEYS, cutNote(leftOut, 'keys')]] : kept);
}
