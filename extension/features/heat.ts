// Paints the heat map on the compiler's source.
import * as vscode from 'vscode';
import { layOutHeat } from '../results/heat-layout';
import { heatLevel, heatLevels, type HeatLevel } from '../results/ranking';
import type { Services } from '../services';
import { setting } from '../shell/settings';

const loud = { fontWeight: 'bold', color: new vscode.ThemeColor('faultline.rankForeground') };
const quiet = { color: new vscode.ThemeColor('descriptionForeground') };

export function activate(services: Services): void {
  const { active, sources } = services;
  const levels = new Map(heatLevels.map((level) => [level, levelDecoration(level)]));
  const faint = levelDecoration(1, 'faultline.flatBackground');
  const label = vscode.window.createTextEditorDecorationType({ after: { margin: '0 0 0 2em' } });

  const paint = async (editor: vscode.TextEditor) => {
    const { document } = editor;
    const [asked, version] = [sources.version, document.version];
    const source = await sources.of(document);
    // A newer report or edit has its own repaint coming.
    if (asked !== sources.version || version !== document.version) return;
    const hot = source && setting('heat.enabled') ? active.ranking.hotIn(source.path) : [];
    const heated = source ? [...layOutHeat(hot, source.now, source.lines.length)] : [];
    const { isFlat } = active.ranking;
    const typeOf = (level: HeatLevel) => (!isFlat ? levels.get(level) : level >= 3 ? faint : levels.get(1));
    for (const type of [...levels.values(), faint]) {
      const lines = heated.flatMap(([line, heat]) => (typeOf(heat.level) === type ? line - 1 : []));
      const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
      editor.setDecorations(type, ranges);
    }
    const labels = hot.flatMap(({ rank, shownRank, line }): vscode.DecorationOptions[] => {
      const now = source?.now(line);
      if (heatLevel(shownRank) < 3 || !now || now > document.lineCount) return [];
      const { end } = document.lineAt(now - 1).range;
      const contentText = `◂ #${rank}${isFlat ? ' of a flat ranking' : ''}${source?.drift === 'unknown' ? ' (source differs)' : ''}`;
      return [
        { range: new vscode.Range(end, end), renderOptions: { after: { contentText, ...(isFlat ? quiet : loud) } } },
      ];
    });
    editor.setDecorations(label, labels);
  };
  const paintVisible = () => vscode.window.visibleTextEditors.forEach(paint);

  services.own(
    ...levels.values(),
    faint,
    label,
    sources.onDidChange(paintVisible),
    vscode.window.onDidChangeVisibleTextEditors(paintVisible),
  );
}

function levelDecoration(level: HeatLevel, background = `faultline.heat${level}Background`) {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(background),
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
