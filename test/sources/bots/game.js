// The tool that every bot here plays with. Each `to` picks a way to end.
import { z } from 'zod';

export const MOVE = z.object({ to: z.string() });
export const OUTPUT = 'the board after the move';

export function move({ to }) {
  if (to === 'die') process.kill(process.pid, 'SIGKILL');
  if (to === 'throw') throw Object.assign(new Error('slow down'), { code: 'RATE_LIMITED', retry_after_ms: 2000 });
  if (to === 'refuse') return { ok: false, code: 'ILLEGAL_MOVE', message: 'not there', board: OUTPUT };
  return { board: OUTPUT, duplicate: to === 'again', code: 'print(1)' };
}
