// The commands that check a fix, and write its regression test and its description.
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../server/base/diagnostics/errors';
import type { CompileError, FixResult } from '../../server/base/protocol/operations';
import { fixSummary } from '../../server/base/text/fix-sections';
import { rerunRequest, type Result } from '../results/active-result';
import { fixTests } from '../results/fix-tests';
import type { FixCheck } from '../results/history';
import { showText, sourceColumn } from '../results/reveal';
import type { Services } from '../services';
import { command, offer, Problem, type NextSteps } from '../shell/errors';
import { count } from '../shell/plain-text';
import { saveAs } from '../shell/save-as';
import { confirm, setContext } from '../shell/window';

interface Depth {
  lit: boolean;
  assertionWasWrong?: boolean;
}

const depths = [
  { label: 'Quick Check', detail: 'Rebuilds your edits, then runs the reproducer and inputs like it.', lit: false },
  {
    label: 'Full Check',
    detail: 'Also tries variants of the reproducer, and the regression tests that reach your edit.',
    lit: true,
  },
];

export function activate(services: Services): void {
  const { active, tasks, server, log } = services;
  const problems = vscode.languages.createDiagnosticCollection('faultline');
  const showTests = fixTests(services);
  services.own(problems);
  const checkAgain = { 'Check My Fix': command('faultline.checkFix') };
  const checked = () => {
    const of = active.require();
    if (of.check) return { of, check: of.check };
    throw new Problem('No fix has been checked for this report.', checkAgain);
  };
  /** Compares the edit on disk with the one that was checked. */
  const refreshed = async (of: Result, check: FixCheck) => {
    const isOutdated = (await server.call('currentEdit', of.report.toolchain)) !== check.result.patch;
    if (isOutdated !== !!check.isOutdated && active.current?.check === check)
      await services.amend(of.id, { check: { ...check, isOutdated } });
    return { ...check, isOutdated };
  };

  let shown: FixResult | undefined;
  services.own(
    active.onDidChange(() => {
      const { check } = active.current ?? {};
      setContext('hasCheck', check !== undefined);
      setContext('fixWorks', works(check?.result));
      setContext('hasTest', check?.test !== undefined);
      if (check?.result === shown) return;
      shown = check?.result;
      problems.clear();
      problems.set(shown?.compileErrors.map((error) => [vscode.Uri.file(error.path), [problemOf(error)]]) ?? []);
      showTests(shown);
    }),
    vscode.workspace.onDidSaveTextDocument(async ({ fileName }) => {
      const of = active.current;
      if (of?.check && (await active.root?.pathOf(fileName)))
        await refreshed(of, of.check).catch((error) => log.warn(messageOf(error)));
    }),
  );

  // A menu passes its own argument.
  services.command('checkFix', async (given?: Partial<Depth>) => {
    const of = active.require();
    const depth =
      typeof given?.lit === 'boolean' ? given : await vscode.window.showQuickPick(depths, { title: 'Check My Fix' });
    if (!depth || !(await saveEdits(services))) return;
    const lit = depth.lit === true;
    const request = { ...rerunRequest(of), lit, assertionWasWrong: given?.assertionWasWrong };
    const result = await tasks.run('Checking your fix', 'checkFix', request);
    await services.amend(of.id, { check: { result } });
    if (active.current?.id !== of.id) {
      const open = { 'Show Report': command('faultline.openRun', of.id) };
      return offer(result.fixed ? 'info' : 'warning', `${of.report.reproducer.name}: ${result.summary}`, open);
    }

    const checksPatch = result.lit?.checksPatch;
    const steps: NextSteps = {
      ...(result.compileErrors.length > 0 && { 'Show Problems': command('workbench.actions.view.problems') }),
      ...(result.objections?.some(({ kind }) => kind === 'assertion') && {
        'The Assertion Was Wrong': command('faultline.checkFix', { lit, assertionWasWrong: true }),
      }),
      ...(result.fixed &&
        of.report.toolchain.family === 'llvm' && { 'Write Test': command('faultline.writeRegressionTest') }),
      ...(checksPatch && { 'New CHECK Lines': () => offerPatch(checksPatch) }),
      'Show Details': () => showText(services, 'check-fix.diff', `${fixSummary(result, 'editor')}\n\n${result.patch}`),
      'Show in Testing': command('workbench.view.testing.focus'),
    };
    // More than three do not fit.
    offer(result.fixed ? 'info' : 'warning', result.summary, Object.fromEntries(Object.entries(steps).slice(0, 3)));
  });

  async function offerPatch(patch: string): Promise<void> {
    await showText(services, 'check-lines.diff', patch);
    offer('info', 'These tests have only changed. Read the patch, and apply it with git apply.', {
      'Save As…': () => saveAs(log, 'check-lines.diff', patch),
    });
  }

  services.command('saveFixResult', () =>
    saveAs(log, 'check-fix.json', JSON.stringify(checked().check.result, null, 2)),
  );

  services.command('writeRegressionTest', async () => {
    const { of, check } = checked();
    if (!works(check.result))
      throw new Problem(`A test would record an edit that is no fix. ${check.result.summary}`, checkAgain);
    if (!(await saveEdits(services))) return;
    const test = await tasks.run('Writing a regression test', 'regressionTest', rerunRequest(of));
    await services.amend(of.id, { check: { ...(await refreshed(of, check)), test } });
    const name = basename(test.path);
    await showText(services, name, test.text);
    offer('info', `This test fails before your edit and passes after it. It belongs at ${test.path}.`, {
      'Add to Checkout': command('faultline.addRegressionTest'),
      'Save As…': () => saveAs(log, name, test.text),
    });
  });

  services.command('addRegressionTest', async () => {
    const { test, result } = checked().check;
    if (!test || !result.sourceRoot)
      throw new Problem('No test has been written for this report.', {
        'Write Test': command('faultline.writeRegressionTest'),
      });
    const file = join(result.sourceRoot, test.path);
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, test.text, { flag: 'wx' });
    } catch (error) {
      throw new Problem(`Cannot add the test: ${messageOf(error)}`, {
        'Save As…': () => saveAs(log, basename(file), test.text),
      });
    }
    await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn: await sourceColumn() });
    offer('info', `Added ${test.path}.`, { 'Describe the Fix': command('faultline.describeFix') });
  });

  services.command('describeFix', async () => {
    const { of, check } = checked();
    if (!(await saveEdits(services))) return;
    const content = await server.call('describeFix', { ...(await refreshed(of, check)), report: of.report });
    // It is a draft, so it opens for editing.
    const draft = await vscode.workspace.openTextDocument({ language: 'markdown', content });
    await vscode.window.showTextDocument(draft, { viewColumn: await sourceColumn() });
  });
}

const works = (result: FixResult | undefined) => !!(result?.fixed || result?.needsTestUpdates);

/** The build reads the disk, so an unsaved edit would be checked as if it were not there. */
async function saveEdits({ active }: Services): Promise<boolean> {
  const unsaved: vscode.TextDocument[] = [];
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && (await active.root?.pathOf(document.fileName))) unsaved.push(document);
  }
  if (unsaved.length === 0) return true;
  const question = `Save ${count(unsaved.length, 'edited file')} first?`;
  if (!(await confirm(question, 'Save'))) return false;
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}

function problemOf({ line, column, message }: CompileError): vscode.Diagnostic {
  const at = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
  return Object.assign(new vscode.Diagnostic(new vscode.Range(at, at), message), { source: 'Faultline' });
}
