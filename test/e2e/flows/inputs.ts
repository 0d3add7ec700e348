import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { faultline } from '../../support/cli';
import { cache } from '../support/install';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';

export function inputs(session: Session): void {
  it('offers to edit a command that does not fail, and remembers it for the file', async () => {
    const { workbench } = session;
    await workbench.startIsolating('crash.ll');
    const detected = await workbench.input.inputValue();
    await workbench.answer('opt -passes=no-such-pass');
    await workbench.press('no-such-pass', 'Edit Command');
    await workbench.asks('Isolate crash.ll');
    expect(await workbench.input.inputValue()).toBe('opt -passes=no-such-pass');
    expect(await workbench.option('instcombine').innerText()).toContain(detected);
    await workbench.page.keyboard.press('Escape');
  });

  it('keeps an option that was typed before Escape, and leads back to it from its error', async () => {
    const { workbench } = session;
    await workbench.startIsolating('wrong-code.ll');
    await workbench.choose('Say What Counts as a Failure');
    await workbench.asks('What Counts as a Failure');
    await workbench.choose('Expected output');
    await workbench.asks('Expected output');
    await workbench.answer('..');
    await workbench.asks('Isolate wrong-code.ll');
    await workbench.page.keyboard.press('Escape');

    await workbench.startIsolating('wrong-code.ll');
    await workbench.option('Expected output: ..').waitFor();
    await workbench.answer();
    await workbench.press('It is a folder', 'Say What Counts as a Failure');
    await workbench.asks('What Counts as a Failure');
    await workbench.page.keyboard.press('Escape');
    await workbench.asks('Isolate wrong-code.ll');
    await workbench.page.keyboard.press('Escape');
  });

  it('isolates unsaved C with its local header, as it stands when the command is edited', async () => {
    const { workbench, workspace } = session;
    const { keyboard } = workbench.page;
    await writeFile(join(workspace, 'local.h'), await readFile(join(workspace, 'crash.c')));
    await writeFile(join(workspace, 'unsaved.c'), '#include "local.h"\n');
    await workbench.row('unsaved.c').dblclick();
    await workbench.activeTab('unsaved.c').waitFor();
    const text = workbench.page.locator('.view-lines').filter({ hasText: 'local.h' });
    await text.click();
    await keyboard.insertText('#error unfinished');
    await workbench.startIsolating('unsaved.c');
    await workbench.answer('clang -O1');
    await workbench.notification('unfinished').waitFor();

    await text.getByText('unfinished').click();
    await keyboard.press('Control+/');
    await workbench.press('unfinished', 'Edit Command');
    await workbench.asks('Isolate unsaved.c');
    await workbench.answer();
    await workbench.finished('unsaved.c');
    expect(Object.keys(latestReport(session).case!.headers!)).toEqual(['local.h']);
  });

  it('finds the command in a bug report on the clipboard', async () => {
    const { workbench, workspace } = session;
    const ir = (await readFile(join(workspace, 'crash.ll'), 'utf8')).replace(/^;.*\n/gm, '');
    const issue = ['It crashes:', '```', '$ opt -O2 a.ll', '```', '```llvm', ir, '```'].join('\n');
    await workbench.page.evaluate((text) => navigator.clipboard.writeText(text), issue);
    await workbench.run('Faultline: Isolate Bug from Clipboard');
    await workbench.asks('Isolate clipboard');
    expect(await workbench.input.inputValue()).toBe('opt -O2');
    await workbench.page.keyboard.press('Escape');
  });

  it('lists the toolchain with its size, and what a cancelled set-up left', async () => {
    const { workbench } = session;
    const left = join(cache, 'toolchains/cancelled-llvm');
    await mkdir(join(left, 'objects'), { recursive: true });
    onTestFinished(() => rm(left, { recursive: true }));
    await workbench.run('Faultline: Focus on Toolchains View');
    expect(await workbench.row('debian-llvm').innerText()).toMatch(/default · [\d.]+ · [\d.]+ [MG]B/);
    await workbench.row('debian-llvm').click();
    await workbench.page.keyboard.press('End');
    expect(await workbench.row('cancelled-llvm').innerText()).toContain('unfinished');
  });

  it('offers the prepared toolchain while a stock one is chosen', async () => {
    const { workbench } = session;
    const toolchains = (...args) => faultline(['toolchains', ...args], { env: { FAULTLINE_CACHE: cache } });
    await toolchains('choose', 'stock-llvm-19');
    onTestFinished(() => toolchains('choose', 'debian-llvm-19'));
    await workbench.run('Faultline: Set Up Toolchain…');
    await workbench.choose('Use debian-llvm-19');
    await workbench.notification('debian-llvm-19 is now the default').waitFor();
    expect((await toolchains()).stdout).toMatch(/^\* +debian-llvm-19/m);
  });
}
