import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { FixResult } from '../../../server/base/protocol/operations';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function fixing(session: Session): void {
  it('reduces the reproducer and exports a comment that holds it', async () => {
    const { workbench } = session;
    await workbench.panel.getByRole('button', { name: 'Reduce' }).click();
    await workbench.press('Reduced from', 'Export Report');
    await workbench.choose('Markdown Comment');
    await workbench.press('Markdown Comment', 'Copy');
    await expect.poll(() => workbench.clipboard(), patience).toMatch(/RUN: .*opt.*instcombine/);
    expect(await workbench.clipboard()).toContain(latestReport(session).reduction!.runLine);
  });

  it('puts the compile error of a fix in Problems, and saves the result', async () => {
    const { workbench, workspace } = session;
    const path = 'llvm/lib/Transforms/InstCombine/InstCombineAtomicRMW.cpp';
    const file = join(latestReport(session).toolchain.sourceRoot!, path);
    const breakage = '#include "no-such-header.h"\n';
    // A run that was killed may have left it there.
    const original = (await readFile(file, 'utf8')).replace(breakage, '');
    try {
      await writeFile(file, breakage + original);
      await workbench.run('Faultline: Check My Fix…');
      await workbench.choose('Quick Check');
      await workbench.press('Show Problems', 'Show Problems');
      await workbench.page.locator('.markers-panel').getByText('no-such-header.h').first().waitFor();
    } finally {
      await writeFile(file, original);
    }
    await workbench.page.locator('.part.panel .codicon-panel-close').click();

    const saved = join(workspace, 'result.json');
    await workbench.run('Faultline: Save Result of Fix Check…');
    await workbench.choosePath('Save', saved);
    const read = async () => JSON.parse(await readFile(saved, 'utf8')) as FixResult;
    await expect.poll(read, patience).toMatchObject({ fixed: false, changedFiles: [path] });
    expect((await read()).patch).toContain(`+${breakage}`);
  });

  it('offers no test for an edit that is no fix', async () => {
    const { panel } = session.workbench;
    expect(await panel.locator('.check').innerText()).toMatch(/^Not fixed/);
    expect(await panel.locator('.next').innerText()).toBe('Check My Fix…');
  });

  it('keeps the first reduction when a second is cancelled', async () => {
    const { workbench } = session;
    const { reduction } = latestReport(session);
    await workbench.panel.getByRole('button', { name: 'Reduce' }).click();
    await workbench.press('Reducing crash.c', 'Cancel');
    await workbench.status('Faultline:').waitFor({ state: 'hidden' });
    expect(latestReport(session).reduction).toEqual(reduction);
  });
}
