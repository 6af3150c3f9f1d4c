// Apart from folder.ts, so that the preload has it without loading `node:crypto`.
export function defaultDir(): string {
  return process.env.BLACKBOX_DIR || '.blackbox';
}
