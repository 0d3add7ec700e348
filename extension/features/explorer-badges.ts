// Badges the most suspect files in the Explorer.
import * as vscode from 'vscode';
import { standing } from '../results/wording';
import type { Services } from '../services';
import { setting } from '../shell/settings';

const badgedFiles = 5;

export function activate(services: Services): void {
  const { active } = services;
  const changed = new vscode.EventEmitter<vscode.Uri[]>();
  let badges = new Map<string, vscode.FileDecoration>();

  const refresh = async () => {
    const { ranking, root } = active;
    const next = new Map<string, vscode.FileDecoration>();
    for (const file of setting('heat.enabled') ? ranking.files.slice(0, badgedFiles) : []) {
      const path = await root?.locate(file.path);
      if (!path) continue;
      const colour = new vscode.ThemeColor('faultline.rankForeground');
      const badge = new vscode.FileDecoration(`#${file.rank}`, `Faultline suspect file ${standing(file)}`, colour);
      badge.propagate = true;
      next.set(path, badge);
    }
    if (ranking !== active.ranking) return;
    const affected = new Set([...badges.keys(), ...next.keys()]);
    badges = next;
    changed.fire([...affected].map((path) => vscode.Uri.file(path)));
  };

  services.own(
    changed,
    active.onDidChange(refresh),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changed.event,
      provideFileDecoration: (uri) => (uri.scheme === 'file' ? badges.get(uri.fsPath) : undefined),
    }),
  );
}
