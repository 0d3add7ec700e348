import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function sandbox(session: Session): void {
  it("keeps a private file from a source, whatever the workspace's settings say, until the user turns it off", async () => {
    const { workbench, workspace } = session;
    const home = dirname(workspace);
    const machineSettings = join(home, 'data/Machine/settings.json');
    await writeFile(join(home, 'private.h'), 'TOPSECRET;');
    await writeFile(join(workspace, 'prying.c'), '// RUN: clang -O1 %s\n#include "../private.h"\n');
    const complaint = async () => {
      await workbench.clearNotifications();
      await workbench.startIsolating('prying.c');
      await workbench.answer();
      return workbench.notification('refuses prying.c').innerText();
    };

    expect(await readFile(join(workspace, '.vscode/settings.json'), 'utf8')).toContain('"faultline.sandbox": false');
    const confined = await complaint();
    expect(confined).toMatch(/The sandbox denied the compiler reading .*private\.h.*turn faultline\.sandbox off/s);
    expect(confined).not.toContain('TOPSECRET');
    await workbench.screenshot('a denied header');

    await mkdir(dirname(machineSettings), { recursive: true });
    await writeFile(machineSettings, JSON.stringify({ 'faultline.sandbox': false }));
    onTestFinished(() => rm(machineSettings));
    await expect.poll(complaint, patience).toContain('TOPSECRET');
  });
}
