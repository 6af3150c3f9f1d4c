// The mod has no Node, so it asks a short-lived reader for what to draw.
import type { Lang } from '../../replay/labels.js';
import type { StatusView } from '../../replay/status-line.js';
import type { ReplayView } from '../../replay/view-model.js';

export interface Query {
  session_id: string;
  /** Whose incidents to read as well: this session's, or those of the project's last other one. */
  pane?: 'own' | 'last';
  before: number;
  /** By default the locale's. */
  lang?: Lang;
}

export interface Reading {
  lang: Lang;
  /** One of these changes whenever a hook has run or failed. */
  watched: string[];
  status: StatusView;
  /** Absent if there is no such session. */
  view?: ReplayView;
}
