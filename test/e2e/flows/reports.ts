import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { parseReport, type Report } from '../../../server/base/protocol/report';
import { version1Text } from '../../support/report';
import { latestReport } from '../support/observe';
import type { Session } from '../support/session';
import { patience } from '../support/workbench';

const markup = '<img src=x> [run](command:workbench.action.terminal.new) **bold** $(bug)';

export function reports(session: Session): void {
  const open = async (name: string, content: unknown) => {
    await writeFile(join(session.workspace, name), typeof content === 'string' ? content : JSON.stringify(content));
    await session.workbench.showView('Explorer');
    await session.workbench.rightClick(session.workbench.row(name), 'Faultline: Open Report');
  };
  /** The latest report, with one suspect in place of its ranking. */
  const rankingOnly = (name: string, path: string, text = 'f'): Report => {
    const report = latestReport(session);
    const suspect = { path, score: 1, steps: report.steps.map(({ id }) => id), line: 1, endLine: 1, reasons: [text] };
    return {
      ...report,
      reproducer: { ...report.reproducer, name },
      files: [suspect],
      functions: [{ ...suspect, name: text }],
      spans: [{ ...suspect, function: text }],
    };
  };

  it('saves a report, and opens it again with its heat and timeline', async () => {
    const { workbench, workspace } = session;
    const saved = join(workspace, 'saved.faultline.json');
    await workbench.run('Faultline: Save Report…');
    await workbench.choosePath('Save', saved);
    await expect.poll(async () => parseReport(await readFile(saved, 'utf8')), patience).toEqual(latestReport(session));
    await workbench.run('Faultline: Close Report');
    await workbench.activeTab('Passes:').waitFor({ state: 'hidden' });

    const runs = await readdir(join(session.storage, 'history'));
    await workbench.showView('Explorer');
    await workbench.rightClick(workbench.row(basename(saved)), 'Faultline: Open Report');
    await workbench.finished('crash.c');
    expect(await readdir(join(session.storage, 'history'))).toEqual(runs);
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
  });

  it('opens an earlier run from the history', async () => {
    const { workbench } = session;
    await workbench.showView('Faultline');
    await workbench.row(/crash\.ll.*crash in instcombine/).click();
    await workbench.finished('crash.ll');
    expect(await workbench.panel.locator('.command').innerText()).toMatch(/^opt /);
  });

  it('opens and reruns what the first release kept in the history, and keeps the reduction there', async () => {
    const { workbench, workspace, storage } = session;
    const run = join(storage, 'history/1700000000000-0123abcd');
    const { reproducer, createdAt, failure } = JSON.parse(version1Text);
    const entry = {
      name: 'old.ll',
      createdAt,
      verdict: 'crash in instcombine',
      command: 'opt',
      failure: failure.summary,
    };
    await mkdir(run);
    await writeFile(join(run, 'report.json'), version1Text);
    await writeFile(join(run, 'entry.json'), JSON.stringify(entry));
    await writeFile(join(run, 'request.json'), JSON.stringify({ source: { path: join(workspace, 'deleted.ll') } }));

    await workbench.run('Faultline: Close Report');
    await workbench.run('Faultline: Open Earlier Run…');
    await workbench.choose('old.ll');
    await workbench.finished(reproducer.name);
    await expect.poll(() => workbench.heatedLines.count(), patience).toBeGreaterThan(0);
    await workbench.run('Faultline: Reduce Reproducer');
    await workbench.notification('Reduced from').waitFor();
    expect(parseReport(await readFile(join(run, 'report.json'), 'utf8')).reduction?.passes).toEqual(['instcombine']);
  });

  it('shows a flat ranking as flat, and offers to instrument the code that the report lacks', async () => {
    const { workbench } = session;
    const report = latestReport(session);
    // The toolchain has it already, so that it stays as the other tests expect.
    const missingCode = { libraries: ['InstCombine'], backend: [] };
    await open('lacking.report.json', {
      ...report,
      missingCode,
      confidence: { firstFunction: 0.12, firstFive: 0.3 },
      reproducer: { ...report.reproducer, name: 'cold.c' },
    });
    await workbench.finished('cold.c');
    expect(await workbench.panel.locator('.confidence').innerText()).toMatch(/is flat.* 12% .* 30% /);
    const labels = () =>
      workbench.editor
        .locator('.view-lines [class*="TextEditorDecorationType"]')
        .evaluateAll((all) => all.map((label) => getComputedStyle(label, '::after').content).join());
    await expect.poll(labels, patience).toContain('#1 of a flat ranking');
    await workbench.panel.getByText('Instrument It', { exact: true }).click();
    await workbench.notification(`${report.toolchain.id} now instruments InstCombine`).waitFor();
    await workbench.showView('Faultline');
    await workbench.page.locator('.sidebar').getByText('The ranking is flat').waitFor();
  });

  it.each([
    ['damaged', '{"schemaVersion": 1, "steps": [', 'not valid JSON'],
    ['newer', '{"schemaVersion": 99}', 'from a newer Faultline'],
  ])('explains a %s report', async (name, text, message) => {
    await open(`${name}.report.json`, text);
    expect(await session.workbench.notification(message).innerText()).toContain('Open Another Report');
  });

  it('keeps markup as text, and says when the source differs', async () => {
    const { workbench, workspace } = session;
    const path = 'llvm/lib/Ours.cpp';
    await mkdir(dirname(join(workspace, path)), { recursive: true });
    await writeFile(join(workspace, path), 'int suspect;\n');
    const report = rankingOnly('markup.c', path, markup);
    report.failure.summary = report.notes[0] = markup;
    const at = { path, line: 1, function: markup };
    const changes = [{ kind: 'created' as const, text: markup, why: markup, wrong: true, origin: [at] }];
    const branches = [{ ...at, endLine: 1, condition: `\` ${markup}` }];
    report.explanation = { story: markup, before: '', after: '', changes, branches };
    report.sourceHashes[path] = createHash('sha256').update('another text').digest('hex');
    await open('markup.report.json', report);
    await workbench.finished('markup.c');
    expect(await workbench.panel.locator('.summary').innerText()).toBe(markup);
    expect(await workbench.panel.locator('img, a').count()).toBe(0);

    await workbench.status('Source differs from the report').waitFor();
    const hover = await workbench.showHover();
    expect(await hover.innerText()).toContain(markup);
    expect(await hover.locator('a').allInnerTexts()).toEqual([markup, 'Debug Here', 'Next Suspect', 'Timeline']);
    await workbench.page.keyboard.press('Escape');
  });

  it('opens no file outside the checkout, by a link or by a source root of its own', async () => {
    const { workbench, workspace } = session;
    const elsewhere = join(workspace, '../elsewhere');
    const path = 'llvm/Private.cpp';
    await mkdir(join(elsewhere, 'llvm'), { recursive: true });
    await writeFile(join(elsewhere, path), 'private');
    await symlink(join(elsewhere, path), join(workspace, path));
    const report = rankingOnly('outside.c', path);
    await open('outside.report.json', { ...report, toolchain: { ...report.toolchain, sourceRoot: elsewhere } });
    await workbench.notification('is not a file inside the checkout').waitFor();
    expect(await workbench.page.locator('.tab').filter({ hasText: 'Private.cpp' }).count()).toBe(0);
  });

  it('keeps the causal steps of 500 in sight', async () => {
    const { workbench } = session;
    const report = rankingOnly('long.c', 'llvm/lib/Ours.cpp');
    const pruned = report.steps.filter(({ role }) => role === 'pruned');
    const added = Array.from({ length: 500 - report.steps.length }, (_, at) => ({
      ...pruned[at % pruned.length]!,
      id: -1 - at,
    }));
    await open('long.report.json', { ...report, steps: [...added, ...report.steps] });
    await workbench.finished('long.c');
    expect(await workbench.panel.getByRole('option').count()).toBe(500);
    expect(await workbench.panel.locator('.chart .callout.guilty').textContent()).toBe('instcombine');
    expect((await workbench.panel.locator('.chart .cell.guilty rect').boundingBox())!.width).toBeGreaterThanOrEqual(4);
  });
}
