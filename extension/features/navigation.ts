// The commands that move between suspect lines.
import * as vscode from 'vscode';
import { placeOf } from '../../server/base/text/phrases';
import { isAt, type Place } from '../results/places';
import type { Suspect } from '../results/ranking';
import { reveal } from '../results/reveal';
import { renumbered, standing } from '../results/wording';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';
import { plain } from '../shell/plain-text';

export function activate(services: Services): void {
  const { active, sources } = services;
  let last: { id?: string; at: Place } | undefined;
  let message: vscode.Disposable | undefined;

  const visit = (at: Place, preserveFocus = false) => {
    last = { id: active.current?.id, at };
    return reveal(services, at, preserveFocus);
  };

  /** The suspect under the cursor, or else the one visited last, or else -1. */
  const position = async (stops: Suspect[]): Promise<number> => {
    const editor = vscode.window.activeTextEditor;
    const source = editor && (await sources.of(editor.document));
    const underCursor = source ? stops.findIndex(isAt(source, editor.selection.active.line + 1)) : -1;
    const visited = last?.id === active.current?.id ? last?.at : undefined;
    return underCursor >= 0
      ? underCursor
      : stops.findIndex((stop) => stop.path === visited?.path && stop.line === visited.line);
  };

  const walk = async (direction: 1 | -1) => {
    const stops = stopsOf(services);
    const from = await position(stops);
    const index = from < 0 ? 0 : (from + direction + stops.length) % stops.length;
    const stop = stops[index]!;
    await visit(stop);
    message?.dispose();
    message = vscode.window.setStatusBarMessage(plain(`Suspect ${standing(stop)}: ${stop.function}`), 5000);
  };

  services.command('reveal', visit);
  services.command('nextLine', () => walk(1));
  services.command('previousLine', () => walk(-1));
  services.command('pickSuspect', async () => {
    const stops = stopsOf(services);
    const lineOf = await sources.numbering(stops);
    const items = stops.map((stop) => ({
      label: plain(`#${stop.rank}  ${stop.function}`),
      description: plain(placeOf({ ...stop, line: lineOf(stop) })),
      detail: plain(renumbered(stop.reasons, stop.path, (line) => lineOf({ ...stop, line })).join(' · ')),
      stop,
    }));
    const options = { title: 'Top Suspects', matchOnDescription: true, matchOnDetail: true };
    const picked = await vscode.window.showQuickPick(items, options);
    if (picked) await visit(picked.stop);
  });
}

function stopsOf({ active }: Services): Suspect[] {
  active.require();
  const { hot } = active.ranking;
  if (hot.length > 0) return hot;
  throw active.step === undefined
    ? new Problem('This report ranks no lines. Its notes say why.', { Timeline: command('faultline.showTimeline') })
    : new Problem('This step has no suspects.', { 'Choose Another Step': command('faultline.filterByStep') });
}
