// The events that can leave a snapshot.
import { analyze } from '../../postmortem/analyze.js';
import { nodeDisk } from '../../ring/node-disk.js';
import { listSnapshots } from '../../snapshot/list.js';
import { API_TOOL, apiFailure, textOf } from '../calls.js';
import type { Payload } from '../payload.js';
import { finalFailure } from './final-failure.js';
import type { Logbook } from './logbook.js';
import { forgetPrompts } from './prompts.js';

function saveIfTroubled(log: Logbook, reason: string): void {
  log.box.journal.commit();
  const trail = log.trail();
  const { root } = analyze(trail);
  if (!root || root.recovered) return;
  const isSaved = listSnapshots(nodeDisk, log.box.shelf.dir).some(({ header }) => header?.head === trail.head);
  if (!isSaved) log.box.snapshot({ reason, trigger: 'crash' });
}

export function failTurn(log: Logbook, { error, error_details, last_assistant_message, agent_id }: Payload): void {
  // The session's end came first, and took this failure from the transcript.
  if (log.box.journal.run.client?.hasLeft && log.trail().entries.at(-1)?.tool === API_TOOL) return;
  const said = textOf(last_assistant_message);
  const message = error_details ?? (said.startsWith('API Error') ? said : undefined);
  log.end({ tool_name: API_TOOL, agent_id }, () => apiFailure(error, message));
  saveIfTroubled(log, 'api-failure');
}

/** A turn that ends well shows that the model answers again. Only after a failure is that worth a line. */
export function noteAnswer(log: Logbook): void {
  if (!log.box.journal.contents().body.includes(`"tool":"${API_TOOL}"`)) return;
  const last = log.trail().entries.findLast(({ tool }) => tool === API_TOOL);
  if (last?.ok === false) log.end({ tool_name: API_TOOL }, () => ({ ok: true }));
}

/** Calls that are open stay so: they never ended, and one of them may be why the user left. */
export function endSession(log: Logbook, { transcript_path }: Payload): void {
  const { run } = log.box.journal;
  run.client = { ...run.client!, hasLeft: true };
  forgetPrompts(log);
  const failure = finalFailure(transcript_path);
  const isMissed =
    failure &&
    failure.at >= run.startedAt &&
    !log.trail().entries.some(({ tool, at }) => tool === API_TOOL && at >= failure.at);
  if (isMissed) log.end({ tool_name: API_TOOL }, () => failure.outcome);
  saveIfTroubled(log, isMissed ? 'api-failure' : 'session-end');
}
