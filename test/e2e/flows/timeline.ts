import { basename } from 'node:path';
import { expect, it } from 'vitest';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function timeline(session: Session): void {
  const listed = () => session.workbench.panel.getByRole('option').count();

  it('fills in while a .c file is isolated', async () => {
    const { workbench } = session;
    await workbench.startIsolating('crash.c');
    expect(await workbench.input.inputValue()).toMatch(/^clang .*-O/);
    await workbench.option(/^\s*gcc/).waitFor();
    // The test may be too slow to see a state go by, so the panel notes it.
    const status = workbench.panel.locator('.status');
    await status.evaluate((element) => {
      const note = () => element.dataset.status === 'running' && (element.dataset.hasRun = 'yes');
      new MutationObserver(note).observe(element, { attributeFilter: ['data-status'] });
    });
    await workbench.answer();
    await workbench.finished('crash.c');
    expect(await status.getAttribute('data-has-run')).toBe('yes');

    const { steps } = latestReport(session);
    expect(steps.length).toBeGreaterThan(50);
    expect(await listed()).toBe(steps.length);
    expect(await workbench.panel.getByRole('option', { selected: true }).innerText()).toMatch(/instcombine[^]*guilty/);
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
  });

  it('searches, zooms and shows the causal steps alone', async () => {
    const { panel } = session.workbench;
    const { steps } = latestReport(session);
    await panel.getByRole('textbox').fill('sroa');
    await expect.poll(listed, patience).toBe(steps.filter(({ text }) => text.includes('sroa')).length);
    await panel.getByRole('textbox').fill('InstCombinePass guilty');
    await expect.poll(listed, patience).toBe(1);
    await panel.getByRole('textbox').press('Escape');
    await expect.poll(listed, patience).toBe(steps.length);

    await panel.getByRole('button', { name: 'Zoom in' }).click();
    await expect.poll(() => panel.locator('.chart .cell').count(), patience).toBeLessThan(steps.length * 0.6);

    await panel.getByRole('checkbox', { name: 'Causal only' }).click();
    await expect.poll(listed, patience).toBe(steps.filter(({ causal }) => causal).length);
  });

  it('opens a frame of the stack', async () => {
    const { workbench } = session;
    const frame = latestReport(session).failure.stack.find(({ path }) => path)!;
    await workbench.panel.locator('.stack .link').first().click();
    await workbench.activeTab(basename(frame.path!)).waitFor();
    await expect.poll(() => workbench.cursorLine(), patience).toBe(frame.line);
  });

  it('filters the heat by step, and keeps the keyboard focus', async () => {
    const { workbench } = session;
    const limit = workbench.panel.getByRole('checkbox', { name: "Only this step's heat" });
    await limit.press('Space');
    await workbench.panel.getByText('Only the code that instcombine runs has heat.').waitFor();
    expect(await limit.evaluate((element) => element === document.activeElement)).toBe(true);

    await workbench.status('Heat of instcombine only').waitFor();
    await workbench.panel.getByRole('button', { name: 'Show All Heat' }).click();
    await workbench.status('Heat of instcombine only').waitFor({ state: 'hidden' });
  });

  it("opens a step's IR before and after, by keyboard", async () => {
    const { workbench } = session;
    const step = latestReport(session).steps.find(({ causal }) => causal)!;
    await workbench.panel.getByRole('listbox').press('Home');
    await workbench.panel.locator('.step-title').filter({ hasText: step.name }).waitFor();
    expect(await workbench.panel.locator('.without').innerText()).toContain(
      'Among the causal steps, the failure goes away',
    );
    await workbench.panel.getByRole('listbox').press('Enter');

    await workbench.activeTab('before ↔ after').waitFor();
    const diff = workbench.page.locator('.monaco-diff-editor');
    await diff.locator('.line-insert, .line-delete').first().waitFor({ state: 'attached' });
    expect((await diff.locator('.view-lines').allInnerTexts()).join('')).toMatch(/%\w+\s=\s/);
  });

  it('says that a step after the crash never ran', async () => {
    const { panel } = session.workbench;
    await panel.getByRole('checkbox', { name: 'Causal only' }).click();
    await expect.poll(listed, patience).toBe(latestReport(session).steps.length);
    await panel.getByRole('listbox').press('End');
    await panel.getByText('This step never ran').waitFor();
  });
}
