import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { callTool } from '../support/agent';
import { cache } from '../support/install';
import { languageServer, latestReport, processes, stops } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

const coldBuildMilliseconds = 30 * 60_000;

/**
 * Without its manifest a toolchain does not exist. Its objects stay, so that a real set-up is quick the second time.
 * Returns a function that brings back the toolchains that were not set up again.
 */
export async function hideToolchains(): Promise<() => Promise<void>> {
  const toolchains = join(cache, 'toolchains');
  const names = await readdir(toolchains).catch(() => []);
  const manifests = names.map((name) => join(toolchains, name, 'manifest.json')).filter((path) => existsSync(path));
  for (const path of manifests) await rename(path, `${path}.hidden`);
  return async () => {
    for (const path of manifests) await (existsSync(path) ? rm(`${path}.hidden`) : rename(`${path}.hidden`, path));
  };
}

export function firstRun(session: Session): void {
  it('runs nothing until the workspace is trusted', async () => {
    const { workbench } = session;
    await workbench.status('Restricted Mode').waitFor();
    await workbench.rightClick(workbench.row('crash.ll'), 'Faultline: Isolate Compiler Bug');
    await workbench.notification('until you trust this workspace').waitFor();
    const { error } = await callTool(session, 'faultline_isolate', { path: 'crash.ll' });
    expect(error).toContain('until you trust this workspace');
    expect(processes(session, languageServer)).toEqual([]);

    await workbench.press('until you trust this workspace', 'Manage Workspace Trust');
    await workbench.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await workbench.status('Restricted Mode').waitFor({ state: 'hidden' });
    await workbench.page.keyboard.press('Escape');
    await workbench.run('View: Close All Editors');
  });

  it('sets up a toolchain on the way to isolating a .ll file', { timeout: coldBuildMilliseconds }, async () => {
    const { workbench } = session;
    onTestFinished(await hideToolchains());
    await workbench.startIsolating('crash.ll');
    expect(await workbench.input.inputValue()).toMatch(/^opt .*instcombine/);
    await workbench.answer();

    await workbench.asks('Set Up a Toolchain');
    await workbench.choose('Chosen Libraries');
    await workbench.asks('Libraries to Instrument');
    await workbench.option('InstCombine').waitFor();
    await workbench.answer();

    // Only a machine that lacks packages is asked.
    const consent = workbench.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Continue' });
    const done = workbench.activeTab('Passes: crash.ll');
    const failed = workbench.page.locator('.notification-toast:has(.codicon-error, .codicon-warning)');
    while (!(await done.isVisible())) {
      await consent.or(done).or(failed).first().waitFor({ timeout: coldBuildMilliseconds });
      expect(await failed.allInnerTexts()).toEqual([]);
      if (await consent.isVisible()) await consent.click();
    }
    await workbench.finished('crash.ll');
    expect(latestReport(session).toolchain.libraries).toEqual(['InstCombine']);
  });

  it('opens on the best line, with heat', async () => {
    const { workbench } = session;
    const { toolchain } = latestReport(session);
    const { path, line } = stops(latestReport(session))[0]!;
    expect(path).toMatch(/^llvm\/lib\/Transforms\/InstCombine\//);
    await workbench.activeTab(basename(path)).waitFor();
    await expect.poll(() => workbench.cursorLine(), patience).toBe(line);
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);

    const source = (await readFile(join(toolchain.sourceRoot!, path), 'utf8')).split('\n')[line - 1]!;
    const squeezed = (text: string) => text.replace(/\s/g, '');
    const shown = async () => squeezed(await workbench.editor.locator('.view-lines').innerText());
    await expect.poll(shown, patience).toContain(squeezed(source));
  });

  it('marks the guilty step and shows the assertion in the panel', async () => {
    const { panel } = session.workbench;
    expect(await panel.locator('h1').innerText()).toBe('Crash in instcombine');
    expect(await panel.locator('.summary').innerText()).toBe(latestReport(session).failure.summary);
    expect(await panel.getByRole('option', { name: /instcombine, guilty/ }).count()).toBe(1);
    expect(await panel.locator('.chart .cell.guilty').count()).toBe(1);
  });
}
