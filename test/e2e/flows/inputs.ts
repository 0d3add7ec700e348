import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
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

  it('lists the toolchain with its size', async () => {
    const { workbench } = session;
    await workbench.run('Faultline: Focus on Toolchains View');
    expect(await workbench.row('debian-llvm').innerText()).toMatch(/default · [\d.]+ · [\d.]+ [MG]B/);
  });
}
