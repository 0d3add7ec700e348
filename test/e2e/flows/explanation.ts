import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

export function explanation(session: Session): void {
  const wrongChange = () => latestReport(session).explanation!.changes[0]!;
  const afterSide = () => session.workbench.page.locator('.monaco-diff-editor .editor.modified');
  const openWrongChange = async () => {
    const { workbench } = session;
    await workbench.panel.locator('.changes .wrong .instruction .link').first().click();
    await workbench.activeTab('before ↔ after').waitFor();
    await expect.poll(() => workbench.cursorLine(), patience).toBe(wrongChange().afterLine);
  };
  const goToOrigin = async (shift: number) => {
    const { workbench } = session;
    const [{ path, line }] = wrongChange().origin;
    await openWrongChange();
    await workbench.page.keyboard.press('F12');
    await workbench.activeTab(basename(path)).waitFor();
    await expect.poll(() => workbench.cursorLine(), patience).toBe(line + shift);
  };

  it('starts the panel with the verdict, the timeline and the suspects, and then tells the story', async () => {
    const { workbench } = session;
    const { panel } = workbench;
    await workbench.startIsolating('wrong-fold.ll');
    await workbench.answer();
    await workbench.finished('wrong-fold.ll');
    expect(await panel.locator('.sentence').innerText()).toMatch(/instcombine .*@folded_badly/);
    expect(await panel.locator('.changes .wrong').first().innerText()).toMatch(/i32 %x[^]*simplifyIRemMulShl/);
    const names = await panel.locator('.suspects .function').allInnerTexts();
    expect(names).toEqual([...new Set(names)]);
    expect(names).toContain('simplifyIRemMulShl');

    expect(await panel.locator('.pair mark').allTextContents()).toEqual(['-2 -2\n', '-2 2\n']);
    for (const part of ['.chart', '.suspects']) {
      const { y, height } = (await panel.locator(part).boundingBox())!;
      expect(y + height).toBeLessThan(workbench.page.viewportSize()!.height);
    }
    expect(await panel.locator('.next').innerText()).toBe('Read the Suspects');
  });

  it('opens the diff on the wrong instruction, with its value, its origin and its LangRef section', async () => {
    const { workbench } = session;
    await openWrongChange();
    await afterSide()
      .getByText(/;\s=\s2/)
      .first()
      .waitFor();
    const [{ path, line }] = wrongChange().origin;
    expect(await (await workbench.showHover('Faultline: wrongly')).innerText()).toContain(`${basename(path)}:${line}`);

    await workbench.page.keyboard.press('Escape');
    await afterSide().locator('.view-line').getByText('ret', { exact: true }).last().click();
    expect(await (await workbench.showHover('LangRef')).innerText()).toContain('return control flow');
    await workbench.page.keyboard.press('Escape');
  });

  it('goes from the wrong instruction to its line, and back', async () => {
    const { workbench } = session;
    await goToOrigin(0);
    const hover = await workbench.showHover('this line');
    await hover.getByText(wrongChange().text.trim()).click();
    await workbench.activeTab('before ↔ after').waitFor();
  });

  it('stops a debugger on that line, with variables, at the execution that matters, and leaves no breakpoint after a reload', async () => {
    const { workbench } = session;
    const [{ path, line, hit }] = wrongChange().origin;
    // The first execution is for the remainder that is folded well.
    expect(hit).toBeGreaterThan(1);
    await workbench.panel.locator('.origin').getByRole('button', { name: 'Debug' }).first().click();
    const top = workbench.page.locator('.debug-call-stack .monaco-list-row', {
      has: workbench.page.locator('.stack-frame'),
    });
    await expect.poll(() => top.first().innerText(), patience).toContain(basename(path));
    expect(await top.first().locator('.line-number').innerText()).toMatch(new RegExp(`^${line}\\b`));
    await workbench.page
      .locator('.debug-variables .monaco-list-row')
      .filter({ hasText: 'RemSimplificationC' })
      .first()
      .waitFor();

    await workbench.page.locator('.repl-input-wrapper .view-lines').click();
    await workbench.page.keyboard.insertText('RemSimplificationC.U.VAL');
    await workbench.page.keyboard.press('Enter');
    await workbench.page
      .locator('.repl .evaluation-result')
      .filter({ hasText: String(2 ** 32 - 2) })
      .waitFor();
    await workbench.screenshot('debugger');
    const breakpoint = workbench.page
      .locator('.debug-breakpoints .monaco-list-row')
      .filter({ hasText: basename(path) });
    await breakpoint.waitFor();
    await workbench.reload();
    await workbench.finished('wrong-fold.ll');
    await workbench.activeTab(basename(path)).waitFor();
    await workbench.editor.locator('.view-line').first().waitFor();
    await breakpoint
      .or(workbench.editor.locator('.codicon-debug-breakpoint-conditional'))
      .first()
      .waitFor({ state: 'hidden' });
    await workbench.page.locator('.part.panel .codicon-panel-close').click();
    // The next test starts from the panel alone. With these editors left open, it has been seen to stall.
    await workbench.run('View: Close All Editors');
    await workbench.run('Faultline: Show Pass Timeline');
    await workbench.finished('wrong-fold.ll');
  });

  it('keeps to that line through an edit, a save and a reload, which keeps the filters too', async () => {
    const { workbench } = session;
    const { toolchain, spans } = latestReport(session);
    const [{ path, line }] = wrongChange().origin;
    const file = join(toolchain.sourceRoot!, path);
    const original = await readFile(file, 'utf8');
    onTestFinished(() => writeFile(file, original));

    await goToOrigin(0);
    await workbench.page.keyboard.press('Control+Home');
    await workbench.page.keyboard.insertText('\n\n\n');
    await workbench.page.keyboard.press('Control+s');
    await expect.poll(() => readFile(file, 'utf8'), patience).toBe(`\n\n\n${original}`);
    await workbench.panel
      .locator('.origin')
      .getByText(`${basename(path)}:${line + 3}`)
      .first()
      .waitFor();

    await workbench.panel.getByRole('checkbox', { name: 'Causal only' }).click();
    await workbench.run('Faultline: Filter Heat by Step…');
    await workbench.choose('instcombine');
    await workbench.status('Heat of instcombine only').waitFor();

    // For later tests. A reload is the one sure sign that a setting has been read.
    await mkdir(join(session.workspace, '.vscode'));
    await writeFile(
      join(session.workspace, '.vscode/settings.json'),
      '{"faultline.debugger": "gdb", "faultline.sandbox": false}',
    );
    await workbench.reload();
    await workbench.finished('wrong-fold.ll');
    await workbench.status('Heat of instcombine only').waitFor();
    expect(await workbench.panel.getByRole('option').count()).toBe(1);
    await goToOrigin(3);
    await workbench.status('Edited since measured').waitFor();
    const best = spans.find((span) => span.path === path)!;
    const moved = best.decidingLine + 3;
    await workbench.showView('Faultline');
    await workbench.row(`line ${moved}`).waitFor();
    await workbench.run('Faultline: Go to Suspect…');
    await workbench.choose(`${basename(path)}:${moved}`);
    await expect.poll(() => workbench.cursorLine(), patience).toBe(moved);
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
    await workbench.showHover();
    await workbench.page.keyboard.press('Escape');
  });

  it('gives a command for gdb that stops there too', async () => {
    const { workbench } = session;
    const [{ path, line, hit }] = wrongChange().origin;
    await workbench.status('Edited since measured').waitFor({ state: 'hidden' });
    await workbench.panel.locator('.origin').getByRole('button', { name: 'Debug' }).first().click();
    await workbench.press('The gdb command', 'Copy Command');
    const stop = `'break ${basename(path)}:${line}' -ex 'ignore 1 ${hit! - 1}'`;
    await expect.poll(() => workbench.clipboard(), patience).toContain(stop);
    expect(await workbench.clipboard()).toMatch(/--args \S+opt\S* .*instcombine/);
  });
}
