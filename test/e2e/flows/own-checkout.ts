import { readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { divideCrash, onePassCheckout } from '../../support/one-pass-llvm';
import { cache } from '../support/install';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';
import { hideToolchains } from './first-run';

/** FAULTLINE_E2E_CHECKOUT names a folder with `llvm-project`, `build` and `crash.ll`, in place of the small project. */
async function checkoutToSetUp() {
  const real = process.env.FAULTLINE_E2E_CHECKOUT;
  if (!real) return { ...(await onePassCheckout(join(cache, 'toolchains/debian-llvm-19/source'))), crash: divideCrash };
  return {
    source: join(real, 'llvm-project'),
    build: join(real, 'build'),
    crash: await readFile(join(real, 'crash.ll')),
  };
}

export function ownCheckout(session: Session): void {
  it('is set up on demand, on the way into the waiting isolation', async () => {
    const { workbench, workspace } = session;
    const { source, build, crash } = await checkoutToSetUp();
    await writeFile(join(workspace, 'pulled.ll'), crash);
    await symlink(source, join(workspace, 'llvm-project'));
    await symlink(build, join(workspace, 'build'));
    onTestFinished(await hideToolchains());

    await workbench.startIsolating('pulled.ll');
    await workbench.answer();
    await workbench.asks('Set Up a Toolchain');
    await workbench.screenshot('the ways to set up a checkout');
    await workbench.choose('built in build: On Demand');
    await workbench.activeTab('Passes: pulled.ll').waitFor({ timeout: 10 * 60_000 });
    await workbench.panel.locator('[data-status="finished"]').waitFor({ timeout: 10 * 60_000 });
    const { toolchain } = latestReport(session);
    onTestFinished(() => rm(join(cache, 'toolchains', toolchain.id), { recursive: true }));
    expect([toolchain.sourceRoot, toolchain.libraries.length]).toEqual([source, 1]);
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
  });
}
