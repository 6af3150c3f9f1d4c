// The part of Claude Code's mod API that the mod uses, as of the version that docs/claude-code.md names.

/** A drawn tree, which only the client looks into. */
export type Drawing = object;

type Element = (props: Record<string, unknown>) => Drawing;

export type Elements = Record<'Box' | 'Text' | 'Button', Element>;

export interface RenderEvent {
  props: { bodyColumns: number; scroll?: { bodyRows: number }; isWorking?: boolean; hasSurvey?: boolean };
}

export interface Host {
  plugin: { root: string };
  session: { id(): Promise<string>; surfaces(): Promise<readonly string[]> };
  clock: { every(ms: number, run: () => unknown): unknown };
  command: { register(command: { name: string; description: string; argumentHint: string; immediate: true }): unknown };
  fs: { stat(path: string): Promise<{ mtimeMs: number }> };
  process: {
    hookEnv(): Promise<Record<string, string>>;
    run(argv: string[], options: object): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  };
  ui: {
    resolve(event: RenderEvent): Elements;
    invalidate(event: 'ui.render'): void;
    open(pane: { id: string; title: string; focus: true; closeOnEscape: true; columns: number; rows: number }): unknown;
  };
}

type Handler<Event> = ($: Host, event: Event, next: (event: Event) => unknown) => unknown;

export interface On {
  (name: 'session.start', handler: Handler<object>): void;
  (name: 'command.run', only: { command: string }, handler: Handler<{ args?: string }>): void;
  (name: 'ui.render', only: { component: string; requestId?: string }, handler: Handler<RenderEvent>): void;
  (name: 'ui.close', only: { id: string }, handler: Handler<object>): void;
}
