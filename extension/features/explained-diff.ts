// Shows the guilty step's diff, with each change linked to the line of the compiler that made it.
import * as vscode from 'vscode';
import type { Explanation } from '../../server/base/protocol/explanation';
import type { ShownChange } from '../../server/base/protocol/panel';
import { placeOf, shorten } from '../../server/base/text/phrases';
import { changesAt, changesOf, isAt } from '../results/places';
import { locationOf, sourceColumn } from '../results/reveal';
import { changeLines, holdsCode, withValues, type Side } from '../results/step-texts';
import { changeVerb, stepTitle } from '../results/wording';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';
import { commandLink, hoverText } from '../shell/markdown';
import { escapeMarkdown, inlineCode, plain } from '../shell/plain-text';

const scheme = 'faultline-explained';
const framesShown = 6;

// /1700000000000-0123abcd/after.step.ll
function partsOf({ path }: vscode.Uri): { run: string; side: Side } {
  const [, run = '', name = ''] = path.split('/');
  return { run, side: name.startsWith('before') ? 'before' : 'after' };
}

/** The guilty step's diff, from the report alone, with each changed instruction tied to the line that made it. */
export function activate(services: Services): void {
  const { active, history } = services;
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const wrongMark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: new vscode.ThemeColor('faultline.guiltyStep'),
    borderStyle: 'solid',
    // In a narrow editor the words are out of sight, and high contrast gives every changed line a thin border.
    borderWidth: '1px 0 1px 6px',
    overviewRulerColor: new vscode.ThemeColor('faultline.guiltyStep'),
    after: { margin: '0 0 0 1em', fontWeight: 'bold', color: new vscode.ThemeColor('faultline.guiltyStep') },
  });

  /** By run, so that a diff stays whole when another report is opened, or when its own is not in the history. */
  const explanations = new Map<string, Explanation>();

  /** The changes that show in a document, with their lines from 0. */
  const changesIn = ({ uri, lineCount }: vscode.TextDocument) => {
    const { run, side } = partsOf(uri);
    const explanation = uri.scheme === scheme && explanations.get(run);
    if (!explanation) return [];
    const lineOf = changeLines(explanation, side);
    return changesOf(explanation)
      .map((change) => ({ change, line: (lineOf(change) ?? 0) - 1, gone: side === 'after' && !change.afterLine }))
      .filter(({ line }) => line >= 0 && line < lineCount);
  };
  const changesOn = (document: vscode.TextDocument, { line }: vscode.Position) => {
    const all = changesIn(document).filter((each) => each.line === line);
    // What was only cleared away here would bury the line's own story.
    const telling = all.filter(({ change, gone }) => change.wrong || !gone);
    return telling.length > 0 ? telling : all;
  };

  const provideHover = async (document: vscode.TextDocument, position: vscode.Position) => {
    const parts = changesOn(document, position).map(({ change }) => aboutChange(services, change));
    return parts.length > 0 ? new vscode.Hover(await Promise.all(parts.slice(0, 4))) : undefined;
  };
  const provideDefinition = (document: vscode.TextDocument, position: vscode.Position) => {
    const origin = changesOn(document, position).find(({ change }) => change.origin[0])?.change.origin[0];
    return origin && locationOf(services, origin).catch(() => undefined);
  };

  const markWrong = (editor: vscode.TextEditor) => {
    if (editor.document.uri.scheme !== scheme) return;
    const wrong = changesIn(editor.document).filter(({ change }) => change.wrong);
    const marks = wrong.map(({ change, line, gone }) => {
      const what = gone ? `${changeVerb(change)} ${shorten(change.text.trim(), 40)}` : 'wrong';
      const words = [change.kind !== 'handled' && what, change.why && shorten(change.why, 80)].filter(Boolean);
      const contentText = `◂ ${words.join(': ')}`.replace(/\s+/g, ' ');
      return { range: editor.document.lineAt(line).range, renderOptions: { after: { contentText } } };
    });
    editor.setDecorations(wrongMark, marks);
  };
  const markVisible = () => vscode.window.visibleTextEditors.forEach(markWrong);

  services.own(
    changed,
    wrongMark,
    vscode.window.onDidChangeVisibleTextEditors(markVisible),
    active.onDidChange(() => {
      const { id, report } = active.current ?? {};
      if (id && explanations.has(id) && report?.explanation) explanations.set(id, report.explanation);
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === scheme) changed.fire(uri);
      markVisible();
    }),
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      async provideTextDocumentContent(uri) {
        const { run, side } = partsOf(uri);
        const explanation =
          explanations.get(run) ??
          (active.current?.id === run ? active.current : await history.load(run))?.report.explanation;
        if (explanation) explanations.set(run, explanation);
        return explanation ? withValues(explanation, side) : 'This run is no longer in the history.';
      },
    }),
    vscode.languages.registerHoverProvider({ scheme }, { provideHover }),
    vscode.languages.registerDefinitionProvider({ scheme }, { provideDefinition }),
  );

  services.command('showChange', (index: unknown) => showChange(services, typeof index === 'number' ? index : 0));
  services.command('showChangesOfLine', () => showChangesOfLine(services));
}

async function showChange({ active }: Services, index: number): Promise<void> {
  const { id, report } = active.require();
  const { explanation } = report;
  if (!explanation) return void vscode.commands.executeCommand('faultline.showStepDiff');
  const side: Side = holdsCode(explanation.after) && explanation.after !== explanation.before ? 'after' : 'before';
  const change = changesOf(explanation)[index];
  const line = change && changeLines(explanation, side)(change);
  const cursor = line ? new vscode.Position(line - 1, nameColumn(explanation, side, line)) : undefined;
  const selection = cursor && new vscode.Range(cursor, cursor);
  const options = { viewColumn: await sourceColumn(), preview: false, selection };
  const extension = /^\.\w+$/.test(explanation.extension ?? '') ? explanation.extension : '.ll';
  const uri = (which: Side) => vscode.Uri.from({ scheme, path: `/${id}/${which}.step${extension}` });
  if (side === 'before') return void (await vscode.window.showTextDocument(uri('before'), options));
  const title = `${stepTitle(report, explanation.step)}: before ↔ after`;
  await vscode.commands.executeCommand('vscode.diff', uri('before'), uri('after'), title, options);
}

/** Go to Definition needs the cursor on a word. */
function nameColumn(explanation: Explanation, side: Side, line: number): number {
  return Math.max(0, explanation[side].split('\n')[line - 1]?.search(/\w/) ?? 0);
}

async function showChangesOfLine(services: Services): Promise<void> {
  const { report } = services.active.require();
  const editor = vscode.window.activeTextEditor;
  const source = editor && (await services.sources.of(editor.document));
  const made = source ? changesAt(report, isAt(source, editor.selection.active.line + 1)) : [];
  if (made.length === 0) {
    const steps = { 'Compare Before and After': command('faultline.showChange') };
    throw new Problem('The report ties no change of the guilty step to this line.', steps);
  }
  const items = made.map((change) => ({
    label: plain(change.text.trim()),
    description: changeVerb(change),
    detail: change.why && plain(change.why),
    index: change.index,
  }));
  const picked = items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Changed Here' }) : items[0];
  if (picked) await showChange(services, picked.index);
}

async function aboutChange({ sources }: Services, change: ShownChange): Promise<vscode.MarkdownString> {
  const { kind, text, was, by, why } = change;
  const origin = change.origin.slice(0, framesShown);
  const lineOf = await sources.numbering(origin);
  const frames = origin.map((frame, depth) => {
    const { path, line } = frame;
    const link = commandLink(placeOf({ path, line: lineOf(frame) }), 'reveal', { path, line });
    return `- ${depth === 0 ? `${kind} by` : 'for'} ${inlineCode(frame.function)} ${link}`;
  });
  const [first] = origin;
  return hoverText([
    `**Faultline: ${changeVerb(change)}** ${inlineCode(text)}`,
    why && escapeMarkdown(why),
    was && `It was ${inlineCode(was)}`,
    by && `In its place stands ${inlineCode(by)}`,
    frames.join('\n') || 'The line that did this is not known.',
    first && commandLink('Debug There', 'debugHere', { item: { path: first.path, line: first.line, hit: first.hit } }),
  ]);
}
