import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { faultline } from '../../support/cli';
import { cache } from '../support/install';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function otherBugs(session: Session): void {
  it("opens the line that each link of a hang's explanation names, and keeps an earlier run's diff alive", async () => {
    const { workbench, workspace } = session;
    await workbench.run('Faultline: Show the Wrong Change');
    const diff = await workbench.activeTab('before ↔ after').innerText();
    // The editor's own time limit is far too long to wait for.
    const output = ['--timeout', '5', '--budget', '0', '--output', join(workspace, 'a-hang.report.json')];
    await faultline(['isolate', 'test/fixtures/hang.ll', ...output], { env: { FAULTLINE_CACHE: cache } });
    await workbench.showView('Explorer');
    await workbench.rightClick(workbench.row('a-hang.report.json'), 'Faultline: Open Report');
    await workbench.finished('hang.ll');
    await workbench.screenshot('a hang');
    const links = await workbench.panel.locator('.story .to-line').all();
    expect(links.length).toBeGreaterThan(1);
    for (const link of links) {
      const [file, line] = (await link.innerText()).split(':');
      await link.click();
      await workbench.activeTab(basename(file)).waitFor();
      await expect.poll(() => workbench.cursorLine(), patience).toBe(Number(line));
    }
    await workbench.page.locator('.tab').filter({ hasText: diff.trim() }).first().click();
    await workbench.showHover('Faultline: wrongly');
    await workbench.page.keyboard.press('Escape');
  });

  it("keeps the panel's scroll position while it is hidden", async () => {
    const { workbench } = session;
    const scrolled = () => workbench.panel.locator('body').evaluate(() => Math.round(window.scrollY));
    await workbench.panel.locator('body').evaluate(() => window.scrollTo(0, 120));
    await workbench.run('Faultline: Show Pass Timeline');
    await workbench.run('File: New Untitled Text File');
    await workbench.activeTab('Untitled').waitFor();
    await workbench.run('Faultline: Show Pass Timeline');
    await workbench.finished('hang.ll');
    await expect.poll(scrolled, patience).toBe(120);
  });

  it("opens the plan before and after a vectoriser's transform", async () => {
    const { workbench, workspace } = session;
    // This toolchain lacks the vectorisers. test/integration/vectoriser.test.ts covers where transforms come from.
    const report = JSON.parse(await readFile(join(workspace, 'a-hang.report.json'), 'utf8'));
    const place = { path: 'llvm/lib/Transforms/Vectorize/VPlanTransforms.cpp', line: 1, function: 'simplifyRecipes' };
    report.explanation.transforms = [{ ...place, before: 'WIDEN mul\n', after: 'WIDEN shl\n' }];
    await writeFile(join(workspace, 'a-plan.report.json'), JSON.stringify(report));
    await workbench.showView('Explorer');
    await workbench.rightClick(workbench.row('a-plan.report.json'), 'Faultline: Open Report');
    await workbench.panel.getByText('Inside the vectoriser: 1 transform').click();
    await workbench.panel.locator('.transforms').getByText('before ↔ after').click();
    await workbench.activeTab('simplifyRecipes: before ↔ after').waitFor();
    const shown = async () => (await workbench.page.locator('.monaco-diff-editor .view-line').allInnerTexts()).join();
    await expect.poll(shown, patience).toMatch(/WIDEN\smul[^]*WIDEN\sshl/);
  });

  it("isolates a GCC bug from the right-click, with a header from a folder beside it, and shows an error's lines", async () => {
    const { workbench, workspace } = session;
    await mkdir(join(workspace, 'zz'));
    await copyFile(join(workspace, 'gcc-wrong-code.c'), join(workspace, 'zz/rotate.h'));
    await writeFile(join(workspace, 'a-rotate.c'), '#include "rotate.h"\n');
    await workbench.startIsolating('a-rotate.c');
    await workbench.answer('gcc -O2');
    await workbench.choose('Continue Without Heat');
    await workbench.press('rotate.h', 'Show Full Error');
    await workbench.page
      .locator('.view-line')
      .filter({ hasText: /^\s*a-rotate\.c:1/ })
      .waitFor();
    await workbench.startIsolating('a-rotate.c');
    await workbench.answer('gcc -O2 -Izz');
    await workbench.finished('a-rotate.c');
    expect(await workbench.panel.locator('h1').innerText()).toMatch(/^Miscompilation in .*forwprop/);
  });

  it("isolates a project's failing tests from its folder", async () => {
    const { workbench, workspace } = session;
    await mkdir(join(workspace, 'app'));
    await copyFile(join(workspace, 'gcc-wrong-code.c'), join(workspace, 'app/main.c'));
    await workbench.rightClick(workbench.row(/^app$/), "Isolate a Project's Failing Tests");
    await workbench.asks('Build Command');
    await workbench.answer('cc -O2 main.c');
    await workbench.asks('Check Command');
    await workbench.answer('test $(./a.out) = 0b');
    await workbench.asks('Compiler');
    await workbench.choose('gcc');
    await expect.poll(() => latestReport(session).project?.files, patience).toEqual(['main.c']);
  });

  it("asks before it runs a report's script", async () => {
    const { workbench, workspace } = session;
    const report = latestReport(session);
    const testScript = join(workspace, 'judge.sh');
    await writeFile(testScript, '#!/bin/sh\n', { mode: 0o755 });
    const scripted = { ...report, reproducer: { ...report.reproducer, name: 'scripted.c' }, case: { testScript } };
    await writeFile(join(workspace, 'a-scripted.report.json'), JSON.stringify(scripted));
    await workbench.rightClick(workbench.row('a-scripted.report.json'), 'Faultline: Open Report');
    await workbench.finished('scripted.c');
    await workbench.run('Faultline: Reduce Reproducer');
    const dialog = workbench.page.locator('.monaco-dialog-box').filter({ hasText: 'judge.sh' });
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    await workbench.notification('judge.sh').waitFor();
  });

  it('applies an edited command to the selection as it now stands', async () => {
    const { workbench, workspace } = session;
    const { keyboard } = workbench.page;
    await writeFile(join(workspace, 'a-part.ll'), `${await readFile(join(workspace, 'crash.ll'), 'utf8')}unfinished`);
    await workbench.row('a-part.ll').dblclick();
    await workbench.focusedEditor('a-part.ll').waitFor();
    await keyboard.press('Control+a');
    await workbench.run('Faultline: Isolate Bug in Selection');
    await workbench.asks('Isolate selection.ll');
    await workbench.answer('opt -passes=sroa,instcombine');
    await workbench.notification('unfinished').waitFor();
    await keyboard.press('Control+End');
    await keyboard.press('Control+Backspace');
    await workbench.press('unfinished', 'Edit Command');
    await workbench.asks('Isolate selection.ll');
    await workbench.answer();
    await workbench.finished('selection.ll');
    expect(latestReport(session).command.args).toEqual(['-passes=sroa,instcombine']);
  });
}
