import { basename } from 'node:path';
import { expect, it } from 'vitest';
import { callTool } from '../support/agent';
import { latestReport, stops } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function agents(session: Session): void {
  it('shows what an agent isolates as heat and in the timeline, once the user has allowed it', async () => {
    const { workbench } = session;
    const { text, wasAsked } = await callTool(session, 'faultline_isolate', { path: 'crash.ll', budget: 0 });
    expect([text, wasAsked]).toEqual([expect.stringContaining('Guilty pass: instcombine'), true]);
    await workbench.finished('crash.ll');
    await workbench.activeTab(basename(stops(latestReport(session))[0]!.path)).waitFor();
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
  });

  it('keeps an agent inside the workspace', async () => {
    const { error } = await callTool(session, 'faultline_isolate', { path: '../call.json' });
    expect(error).toMatch(/Refusing.*call\.json/);
  });

  it('says that there is no model to suggest a fix', async () => {
    await session.workbench.run('Faultline: Suggest a Fix…');
    await session.workbench.notification('this editor has none').waitFor();
  });
}
