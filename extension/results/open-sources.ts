import * as vscode from 'vscode';
import type { ActiveResult, Result } from './active-result';
import { mapLines, unchanged, type LineMap } from './line-map';
import { sha256 } from './source-root';

/** `edited`: the measured text is known, and heat follows the difference. `unknown`: it is not, so heat may be off. */
export type Drift = 'none' | 'edited' | 'unknown';

export const driftNotes = {
  edited: 'This file has changed since it was measured. Heat follows the changes; isolate again to rank the new code.',
  unknown: 'This file differs from the one that was measured, so heat may sit on the wrong lines.',
};

/** A document that the active report ranks. */
export interface OpenSource {
  path: string;
  drift: Drift;
  /** Where measured lines are in the document now. Undefined once they are all deleted. */
  rangeOf(lines: { line: number; endLine?: number }): vscode.Range | undefined;
}

const typingPauseMilliseconds = 150;

/** Matches documents to the report's files, and measured lines to the lines that they have become. */
export class OpenSources implements vscode.Disposable {
  private views = new WeakMap<vscode.TextDocument, { version: number; source: Promise<OpenSource | undefined> }>();
  /** By the hash in the report. Kept across reports, because after an edit the text exists nowhere else. */
  private readonly baselines = new Map<string, { text: string; exact: boolean }>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  private typing?: NodeJS.Timeout;
  /** Fires when the report changes, or a document does. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly active: ActiveResult) {
    this.subscriptions = [
      this.changed,
      active.onDidChange(() => {
        this.views = new WeakMap();
        this.changed.fire();
      }),
      vscode.workspace.onDidChangeTextDocument(async ({ document, contentChanges }) => {
        if (contentChanges.length === 0 || !(await this.views.get(document)?.source)) return;
        clearTimeout(this.typing);
        this.typing = setTimeout(() => this.changed.fire(), typingPauseMilliseconds);
      }),
    ];
  }

  of(document: vscode.TextDocument): Promise<OpenSource | undefined> {
    const known = this.views.get(document);
    if (known?.version === document.version) return known.source;
    const source = this.match(document);
    this.views.set(document, { version: document.version, source });
    return source;
  }

  dispose(): void {
    clearTimeout(this.typing);
    this.subscriptions.forEach((subscription) => subscription.dispose());
  }

  private async match(document: vscode.TextDocument): Promise<OpenSource | undefined> {
    const result = this.active.current;
    const path = document.uri.scheme === 'file' ? await result?.roots[0]?.pathOf(document.fileName) : undefined;
    if (!result || !path || !result.report.files.some((file) => file.path === path)) return undefined;

    const baseline = await this.baseline(result, path, document);
    const mapped = mapLines(baseline.text, document.getText());
    const drift = !baseline.exact || !mapped ? 'unknown' : mapped === unchanged ? 'none' : 'edited';
    return { path, drift, rangeOf: (lines) => rangeOf(document, mapped ?? unchanged, lines.line, lines.endLine) };
  }

  private async baseline({ report, roots }: Result, path: string, document: vscode.TextDocument) {
    const hash = report.sourceHashes[path];
    const key = hash ?? `${report.createdAt} ${path}`;
    if (hash && !this.baselines.get(key)?.exact) {
      for (const root of roots) {
        const content = await root.read(path);
        if (content && sha256(content) === hash) this.baselines.set(key, { text: content.toString(), exact: true });
      }
    }
    // Failing that, heat at least follows the edits that are made from now on.
    if (!this.baselines.has(key)) this.baselines.set(key, { text: document.getText(), exact: !hash });
    return this.baselines.get(key)!;
  }
}

function rangeOf(document: vscode.TextDocument, now: LineMap, line: number, endLine = line): vscode.Range | undefined {
  let first: number | undefined;
  let last: number | undefined;
  const end = Math.min(Math.max(line, endLine), line + document.lineCount);
  for (let measured = Math.max(line, 1); measured <= end; measured++) {
    const current = now(measured);
    if (current === undefined || current > document.lineCount) continue;
    first ??= current;
    last = current;
  }
  if (first === undefined || last === undefined) return undefined;
  return new vscode.Range(new vscode.Position(first - 1, 0), document.lineAt(last - 1).range.end);
}
