export type { Entry, Fault, Json, Kind, ModelUse, OpenCall, Role } from './chain/entry.js';
export type { Ending } from './chain/process.js';
export type { Break, Chain, ImportNote, Trail, WriterState } from './chain/trail.js';
export { BlackboxError, type BlackboxErrorCode } from './errors.js';
export { classifyResult } from './outcome/tool-result.js';
export type { Analysis, AnalyzeOptions } from './postmortem/analyze.js';
export { analyze } from './postmortem/on-demand.js';
export { formatReport } from './postmortem/report.js';
export { openRecorder } from './recorder/open.js';
export type { Durability, RecorderOptions, WatchdogOptions } from './recorder/options.js';
export type {
  Begun,
  CallOptions,
  Guarded,
  GuardOptions,
  Outcome,
  Recorded,
  RecordEvent,
  Recorder,
  RunOptions,
  Saved,
  StartEvent,
} from './recorder/types.js';
export type { Limits, RedactOptions } from './redact/options.js';
export { load } from './snapshot/load.js';
