// Relates open documents to the files and lines that the report names.
import * as vscode from 'vscode';
import type { ActiveResult, Result } from './active-result';
import { mapLines, nearest, unchanged, type LineMap } from './line-map';
import type { MeasuredTexts } from './measured-texts';
import { placesIn, type Place } from './places';

/** `edited`: the measured text is known, and heat follows the difference. `unknown`: it is not, so heat may be off. */
export type Drift = 'none' | 'edited' | 'unknown';

export const driftNotes = {
  edited: 'This file has changed since it was measured. Heat follows the changes; isolate again to rank the new code.',
  unknown: 'This file differs from the one that was measured, so heat may sit on the wrong lines.',
};

/** A file that the active report names, as it is now: in its editor if it has one, or else on disk. */
export interface OpenSource {
  path: string;
  drift: Drift;
  lines: string[];
  now: LineMap;
}

const typingPauseMilliseconds = 150;

/** Matches documents to the report's files, and measured lines to the lines that they have become. */
export class OpenSources {
  private views = new Map<string, { text: string; source: Promise<OpenSource> }>();
  private named?: Set<string>;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly subscriptions: vscode.Disposable[];
  private typing?: NodeJS.Timeout;
  /** Counts the changes, so that an answer that was overtaken can be dropped. */
  version = 0;
  /** Fires when the report changes, or one of its files does. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly active: ActiveResult,
    private readonly measured: MeasuredTexts,
  ) {
    const announce = () => {
      this.version++;
      this.changed.fire();
    };
    const edited = async (document: vscode.TextDocument) => {
      if (!(await this.pathOf(document))) return;
      clearTimeout(this.typing);
      this.typing = setTimeout(announce, typingPauseMilliseconds);
    };
    this.subscriptions = [
      this.changed,
      { dispose: () => clearTimeout(this.typing) },
      active.onDidChange(() => {
        this.views = new Map();
        this.named = undefined;
        announce();
      }),
      vscode.workspace.onDidChangeTextDocument((event) => event.contentChanges.length > 0 && edited(event.document)),
      // Closing may throw edits away.
      vscode.workspace.onDidCloseTextDocument(edited),
    ];
  }

  async of(document: vscode.TextDocument): Promise<OpenSource | undefined> {
    const path = await this.pathOf(document);
    const result = this.active.current;
    return result && path ? this.view(result, path, document.getText()) : undefined;
  }

  async at(path: string): Promise<OpenSource | undefined> {
    const result = this.active.current;
    const file = await this.active.root?.locate(path);
    if (!result || !file) return undefined;
    const opened = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.fsPath === file);
    const text = opened?.getText() ?? (await result.roots[0]!.read(path))?.toString();
    return text === undefined ? undefined : this.view(result, path, text);
  }

  /** Says which line to quote for any place in these files. For one that was deleted, that is the line in its place. */
  async numbering(places: Pick<Place, 'path'>[]): Promise<(place: Place) => number> {
    const sources = await Promise.all([...new Set(places.map(({ path }) => path))].map((path) => this.at(path)));
    return ({ path, line }) => nearest(sources.find((source) => source?.path === path)?.now, line);
  }

  private async pathOf({ uri }: vscode.TextDocument): Promise<string | undefined> {
    const path = uri.scheme === 'file' ? await this.active.root?.pathOf(uri.fsPath) : undefined;
    const report = this.active.current?.report;
    if (!path || !report) return undefined;
    this.named ??= new Set([...report.files, ...placesIn(report)].map((each) => each.path));
    return this.named.has(path) ? path : undefined;
  }

  private view(result: Result, path: string, text: string): Promise<OpenSource> {
    const known = this.views.get(path);
    if (known?.text === text) return known.source;
    const source = this.measured.of(result, path, text).then((baseline): OpenSource => {
      const mapped = mapLines(baseline.text, text);
      const drift = !baseline.exact || !mapped ? 'unknown' : mapped === unchanged ? 'none' : 'edited';
      return { path, drift, lines: text.split(/\r?\n/), now: mapped ?? unchanged };
    });
    this.views.set(path, { text, source });
    return source;
  }
}
