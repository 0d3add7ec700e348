import { copyFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { withLock } from '../../../server/toolchain/lock';
import { cache } from '../support/install';
import { languageServer, processes } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function faults(session: Session): void {
  // The test script never ends, so a run is certain to be under way whenever the test gets to it.
  const stuck = () => processes(session, /^sleep\W4242/);
  const isStuck = () => expect.poll(() => stuck().length, patience).toBeGreaterThan(0);
  const scratch = async () => (await readdir(session.temporary)).filter((name) => name.startsWith('faultline-'));

  const startWithScript = async (name) => {
    const { workbench } = session;
    await workbench.startIsolating(`${name}.ll`);
    await workbench.choose('Say What Counts as a Failure');
    await workbench.asks('What Counts as a Failure');
    await workbench.choose('Test script');
    await workbench.asks('Test script');
    await workbench.answer(`${name}.sh`);
    await workbench.asks(`Isolate ${name}.ll`);
    await workbench.answer();
  };

  it('cancels a run, leaving no process and no temporary file', async () => {
    const { workbench, workspace } = session;
    await copyFile(join(workspace, 'wrong-code.ll'), join(workspace, 'stuck.ll'));
    await writeFile(join(workspace, 'stuck.sh'), '#!/bin/sh\nsleep 4242 &\nwait\n', { mode: 0o755 });
    await startWithScript('stuck');

    await isStuck();
    await workbench.status('Faultline:').waitFor();
    await workbench.press('Isolating stuck.ll', 'Cancel');
    await workbench.status('Faultline:').waitFor({ state: 'hidden' });
    expect(stuck()).toEqual([]);
    expect(await scratch()).toEqual([]);
  });

  it('says when the server dies, and carries on with a new one', async () => {
    const { workbench } = session;
    await workbench.startIsolating('stuck.ll');
    await workbench.answer();
    await isStuck();
    const abandoned = await scratch();
    expect(abandoned).toHaveLength(1);
    // The server of a window that was reloaded may still be there too.
    const servers = processes(session, languageServer);
    for (const server of servers) process.kill(server, 'SIGKILL');
    await expect.poll(stuck, patience).toEqual([]);

    await workbench.press('server stopped unexpectedly', 'Try Again');
    await isStuck();
    expect(processes(session, languageServer).filter((server) => servers.includes(server))).toEqual([]);
    expect(await scratch()).not.toContain(abandoned[0]);
  });

  it('offers no second set-up while one runs, and leaves a run alone when that is cancelled', async () => {
    const { workbench } = session;
    // The set-up waits for as long as the test holds its toolchain's lock.
    await withLock(join(cache, 'toolchains/debian-llvm-19'), undefined, async () => {
      await workbench.run('Faultline: Set Up Toolchain…');
      await workbench.choose('Chosen Libraries');
      await workbench.asks('Libraries to Instrument');
      await workbench.answer();
      await workbench.status('Waiting for another Faultline').waitFor();
      await workbench.run('Faultline: Set Up Toolchain…');
      await workbench.notification('A toolchain is being set up').waitFor();
      await workbench.press('Setting up the toolchain', 'Cancel');
      await workbench.status('Waiting for another Faultline').waitFor({ state: 'hidden' });
    });
    await isStuck();
  });

  it('leaves the other run alone when one is cancelled from the panel, and stays on the newer', async () => {
    const { workbench, workspace } = session;
    // It judges the whole pipeline and none of it, and never answers once the search leaves a pass out.
    const script = `#!/bin/sh\ngrep -q 'icmp sgt' "$1" && exit 1\ngrep -q 'br i1' "$1" && sleep 4343\nexit 0\n`;
    await writeFile(join(workspace, 'halfway.sh'), script, { mode: 0o755 });
    await copyFile(join(workspace, 'wrong-code.ll'), join(workspace, 'halfway.ll'));
    await startWithScript('halfway');
    await workbench.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Run Both' }).click();
    await workbench.activeTab('Passes: halfway.ll').waitFor();
    await workbench.panel.getByRole('button', { name: 'Cancel' }).click();
    await workbench.panel.locator('[data-status="stopped"]').waitFor();
    await expect.poll(() => processes(session, /^sleep\W4343/), patience).toEqual([]);
    await isStuck();
  });

  it('asks before a second run ends the first', async () => {
    const { workbench } = session;
    const before = stuck();
    await workbench.startIsolating('stuck.ll');
    await workbench.answer();
    const dialog = workbench.page.locator('.monaco-dialog-box').filter({ hasText: 'Isolating stuck.ll' });
    await dialog.waitFor();
    expect(stuck()).toEqual(before);
    await dialog.getByRole('button', { name: 'Stop It' }).click();
    await expect.poll(stuck, patience).not.toContain(before[0]);
  });

  it('leaves no process when the window closes during a run', async () => {
    await isStuck();
    await session.workbench.page.goto('about:blank');
    await expect.poll(() => [...stuck(), ...processes(session, languageServer)], patience).toEqual([]);
  });
}
