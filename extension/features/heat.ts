import * as vscode from 'vscode';
import type { OpenSource } from '../results/open-sources';
import { heatLevel, heatLevels, type HeatLevel, type Suspect } from '../results/ranking';
import type { Services } from '../services';
import { setting } from '../shell/settings';

/** Lines down to this rank carry their number. */
const lastLabelledRank = 10;

export function activate(services: Services): void {
  const { active, sources } = services;
  const levels = new Map(heatLevels.map((level) => [level, levelDecoration(level)]));
  const label = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2em', fontWeight: 'bold', color: new vscode.ThemeColor('faultline.rankForeground') },
  });

  const paint = async (editor: vscode.TextEditor) => {
    const pending = sources.of(editor.document);
    const source = await pending;
    // A newer report or edit has its own repaint coming.
    if (pending !== sources.of(editor.document)) return;
    const hot = source && setting('heat.enabled') ? active.ranking.hotIn(source.path) : [];
    const { lines, labels } = source ? layOut(hot, source, editor.document) : { lines: [], labels: [] };
    for (const [level, type] of levels) {
      const ranges = lines.filter((line) => line.level === level).map((line) => line.range);
      editor.setDecorations(type, ranges);
    }
    editor.setDecorations(label, labels);
  };
  const paintVisible = () => vscode.window.visibleTextEditors.forEach(paint);

  services.own(
    ...levels.values(),
    label,
    sources.onDidChange(paintVisible),
    vscode.window.onDidChangeVisibleTextEditors(paintVisible),
  );
}

/** Where spans overlap, a line takes the best of them, since backgrounds would add up. */
function layOut(hot: Suspect[], source: OpenSource, document: vscode.TextDocument) {
  const lines = new Map<number, { level: HeatLevel; range: vscode.Range }>();
  const labels = new Map<number, vscode.DecorationOptions>();
  for (const span of hot) {
    const range = source.rangeOf(span);
    if (!range) continue;
    for (let line = range.start.line; line <= range.end.line; line++) {
      const isCode = line === range.start.line || !/^\s*(\/\/|$)/.test(document.lineAt(line).text);
      if (isCode && !lines.has(line))
        lines.set(line, { level: heatLevel(span.rank), range: new vscode.Range(line, 0, line, 0) });
    }
    if (span.rank > lastLabelledRank || labels.has(range.start.line)) continue;
    const { end } = document.lineAt(range.start.line).range;
    const contentText = `◂ #${span.rank}${source.drift === 'unknown' ? ' (source differs)' : ''}`;
    labels.set(end.line, { range: new vscode.Range(end, end), renderOptions: { after: { contentText } } });
  }
  return { lines: [...lines.values()], labels: [...labels.values()] };
}

function levelDecoration(level: HeatLevel): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(`faultline.heat${level}Background`),
    overviewRulerColor: new vscode.ThemeColor(`faultline.heat${level}Ruler`),
    overviewRulerLane: level === 4 ? vscode.OverviewRulerLane.Full : vscode.OverviewRulerLane.Left,
    borderColor: new vscode.ThemeColor('faultline.heatBorder'),
    borderStyle: level === 4 ? 'solid' : 'dotted',
    borderWidth: level >= 3 ? '1px 0' : '0',
    gutterIconSize: 'contain',
    light: { gutterIconPath: bars(level, '#b3300b') },
    dark: { gutterIconPath: bars(level, '#ff9457') },
  });
}

/** One bar for each level, like a signal meter, so that heat does not rest on colour. */
function bars(level: HeatLevel, colour: string): vscode.Uri {
  const rectangles = heatLevels.map((bar) => {
    const height = bar * 3;
    const opacity = bar <= level ? 1 : 0.18;
    return `<rect x="${bar * 3.5 - 2}" y="${14 - height}" width="2.5" height="${height}" opacity="${opacity}"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="${colour}">${rectangles.join('')}</svg>`;
  return vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
}
