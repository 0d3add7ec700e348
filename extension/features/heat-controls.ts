// The commands that switch, size and filter the heat map.
import * as vscode from 'vscode';
import type { Services } from '../services';
import { count, plain } from '../shell/plain-text';
import { changeSetting, setting } from '../shell/settings';
import { setContext } from '../shell/window';

const amounts = [3, 10, 25, 50, 100, 250, 1000];

export function activate(services: Services): void {
  const { active } = services;
  services.own(
    active.onDidChange(() => {
      setContext('hasReport', active.current !== undefined);
      setContext('hasExplanation', active.current?.report.explanation !== undefined);
      setContext('hasRanking', !!active.current?.report.spans.length);
      setContext('hasHeat', active.ranking.hot.length > 0);
    }),
  );

  services.command('toggleHeat', () => changeSetting('heat.enabled', !setting('heat.enabled')));

  services.command('setHeatAmount', async () => {
    const current = setting<number>('heat.lines');
    const items = amounts.map((amount) => ({
      label: `Top ${amount}`,
      description: amount === current ? 'current' : undefined,
      amount,
    }));
    const picked = await vscode.window.showQuickPick(items, { title: 'How Many Suspects Get Heat' });
    if (!picked) return;
    await changeSetting('heat.lines', picked.amount);
    if (!setting('heat.enabled')) await changeSetting('heat.enabled', true);
  });

  services.command('filterByStep', async () => {
    const { steps, spans } = active.require().report;
    const item = (label: string, description: string, step?: number) => ({
      label: `$(${step === active.step ? 'check' : 'blank'}) ${plain(label)}`,
      description,
      step,
    });
    const causal = steps.flatMap(({ id, name, role, causal }, index) => {
      const suspects = causal ? spans.filter((span) => span.steps.includes(id)).length : 0;
      return causal ? [item(name, `step ${index + 1} · ${role} · ${count(suspects, 'suspect')}`, id)] : [];
    });
    const items = [item('All causal steps', count(spans.length, 'suspect')), ...causal];
    const picked = await vscode.window.showQuickPick(items, { title: 'Show the Heat of One Step' });
    if (picked) active.limitTo(picked.step);
  });
}
