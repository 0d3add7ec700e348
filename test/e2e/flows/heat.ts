import { basename } from 'node:path';
import { expect, it } from 'vitest';
import { latestReport, stops } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function heat(session: Session): void {
  const arrivesAt = async (place: { path: string; line: number }, shift = 0) => {
    await session.workbench.activeTab(basename(place.path)).waitFor();
    await expect.poll(() => session.workbench.cursorLine(), patience).toBe(place.line + shift);
  };
  const goToBest = async () => {
    await session.workbench.run('Faultline: Go to Suspect…');
    await session.workbench.asks('Top Suspects');
    await session.workbench.answer();
  };

  it('walks to the next and previous line in rank order', async () => {
    const { keyboard } = session.workbench.page;
    const [first, second, third] = stops(latestReport(session));
    await goToBest();
    await arrivesAt(first!);
    await keyboard.press('Alt+F7');
    await arrivesAt(second!);
    await keyboard.press('Alt+F7');
    await arrivesAt(third!);
    await keyboard.press('Shift+Alt+F7');
    await arrivesAt(second!);
    await keyboard.press('Shift+Alt+F7');
    await arrivesAt(first!);
  });

  it('gives the rank, the pass and the reasons in a hover', async () => {
    const { workbench } = session;
    const text = await (await workbench.showHover()).innerText();
    expect(text).toContain('Faultline suspect #1');
    expect(text).toContain('instcombine (guilty)');
    for (const reason of latestReport(session).spans[0]!.reasons) expect(text).toContain(reason);
  });

  it('lists files, functions and lines, and ranks a function in a lens', async () => {
    const { workbench } = session;
    const { files, functions } = latestReport(session);
    const best = functions.find(({ path }) => path === files[0]!.path)!;
    await workbench.showView('Faultline');
    expect(await workbench.row(basename(best.path)).innerText()).toMatch(/^#1\b/);
    await workbench.row(/line \d+/).waitFor();
    await workbench.row(best.name.split('::').at(-1)!).click();

    await workbench.activeTab(basename(best.path)).waitFor();
    await workbench.editor.locator('.view-lines').click();
    await workbench.page.keyboard.press('Control+g');
    await workbench.answer(`:${best.line}`);
    await workbench.editor
      .getByText(/Suspect function #\d/)
      .filter({ visible: true })
      .first()
      .waitFor();
  });

  it('follows an edit, and says that the source has changed', async () => {
    const { workbench } = session;
    const [first] = stops(latestReport(session));
    await goToBest();
    await arrivesAt(first!);
    await workbench.page.keyboard.press('Control+Shift+Enter');
    await workbench.page.keyboard.press('Enter');
    await workbench.status('Edited since measured').waitFor();
    await goToBest();
    await arrivesAt(first!, 2);

    await workbench.run('File: Revert File');
    await workbench.status('Edited since measured').waitFor({ state: 'hidden' });
  });

  it('is turned off and on', async () => {
    const { workbench } = session;
    await workbench.run('Faultline: Toggle Heat');
    await expect.poll(() => workbench.heatedLines.count(), patience).toBe(0);
    await workbench.panel.getByText('Heat is off.').waitFor();
    await workbench.status('Heat off').click();
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
  });
}
