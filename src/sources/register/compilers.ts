/** Whether a worker with this `workerData` only compiles for the bot, as esbuild's does under tsx. */
export function isCompilerData(workerData: unknown): boolean {
  return 'esbuildVersion' in Object(workerData);
}
