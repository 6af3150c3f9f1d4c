const MB = 1024 * 1024;
const OLD_SPACE_FLAG = /--max[-_]old[-_]space[-_]size[= ]"?(\d+)/g;

/** The limit of the old generation that a flag or a worker's `resourceLimits` asks for, or else `Infinity`. */
export function askedHeapBytes(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const askedMb =
    Number([...flags.matchAll(OLD_SPACE_FLAG)].at(-1)?.[1]) ||
    process.getBuiltinModule('node:worker_threads').resourceLimits?.maxOldGenerationSizeMb;
  return (askedMb || Infinity) * MB;
}
