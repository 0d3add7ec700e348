import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { faultline } from '../../support/cli';
import {
  divideAssertion,
  divideCrash,
  divideFix,
  dividePass,
  divideTests,
  onePassCheckout,
} from '../../support/one-pass-llvm';
import { patchOf } from '../../support/scripted-model';
import { scriptModel } from '../support/agent';
import { cache } from '../support/install';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function regressionTest(session: Session): void {
  it("goes from a model's patch through lit to a test in the checkout and a description", async () => {
    const { workbench, workspace } = session;
    // LLVM's own lit directories take minutes, so this checkout has one small pass.
    const { source, build } = await onePassCheckout(join(cache, 'toolchains/debian-llvm-19/source'));
    const run = (...args: string[]) => faultline(args, { env: { FAULTLINE_CACHE: cache } });
    const { id } = JSON.parse(
      (await run('prepare', '--source', source, '--build', build, '--libraries', 'Divide', '--json')).stdout,
    );
    onTestFinished(async () => {
      await run('toolchains', 'remove', id);
      await run('toolchains', 'choose', 'debian-llvm-19');
    });
    writeFileSync(join(workspace, 'a-division.ll'), divideCrash);
    await workbench.startIsolating('a-division.ll');
    await workbench.answer();
    await workbench.finished('a-division.ll');

    const [path, pass] = [`llvm/${dividePass}`, join(source, 'llvm', dividePass)];
    const replies = ['noSuchLine();', divideAssertion].map((old) => patchOf(path, old, `  ${divideFix}`));
    const conversation = await scriptModel(session, ...replies);
    await workbench.run('Faultline: Suggest a Fix…');
    await workbench.choose('Scripted One');
    await workbench.notification('Made by the language model Scripted One').waitFor();
    await workbench.activeTab('Divide.cpp, as a model suggests').waitFor();
    await workbench.screenshot('a suggested fix');
    expect((await conversation()).at(-1)).toContain('does not apply');
    expect(readFileSync(pass, 'utf8')).toContain(divideAssertion);
    await workbench.press('Made by the language model', 'Accept');
    await workbench
      .activeTab(/^Divide\.cpp(?!,)/)
      .and(workbench.page.locator('.dirty'))
      .waitFor();
    await workbench.page.keyboard.press('Control+s');
    await expect.poll(() => readFileSync(pass, 'utf8'), patience).toContain(divideFix);

    await workbench.run('Faultline: Check My Fix…');
    await workbench.choose('Full Check');
    await workbench.press(/Fixed: .* breaks none of 2 regression tests/, 'Show in Testing');
    await workbench.row(`2 run in ${divideTests}`).waitFor();

    const saved = join(source, divideTests, 'a-division.ll');
    await workbench.reload();
    await workbench.panel.locator('.check').getByText('Fixed:').waitFor();
    await workbench.panel.getByRole('button', { name: 'Write the Test' }).click();
    await workbench.notification('fails before your edit').waitFor();
    await workbench.screenshot('a new regression test');
    expect(existsSync(saved)).toBe(false);
    await workbench.press('fails before your edit', 'Add to Checkout');
    await expect.poll(() => readFileSync(saved, 'utf8'), patience).toMatch(/FileCheck %s\n[^]*CHECK-NEXT: .* udiv /);
    await workbench.press('Added llvm/test', 'Describe the Fix');
    await workbench.activeTab('[Divide] Fix crash').waitFor();
    expect(await workbench.panel.locator('.check').innerText()).toMatch(/^Fixed/);

    appendFileSync(pass, '// A later thought.\n');
    await workbench.run('Faultline: Describe the Fix');
    await workbench.panel.getByText('The source has changed since the last check.').waitFor();
    await expect.poll(() => workbench.page.locator('.tab', { hasText: '[Divide] Fix' }).count(), patience).toBe(2);

    await workbench.run('Faultline: Open Earlier Run…');
    await workbench.choose('wrong-fold.ll');
    await workbench.finished('wrong-fold.ll');
    expect(await workbench.panel.locator('.check').count()).toBe(0);
  });
}
