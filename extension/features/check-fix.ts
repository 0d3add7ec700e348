import * as vscode from 'vscode';
import type { CheckFixRequest, CompileError, FixResult } from '../../server/protocol/operations';
import { fixDetails } from '../results/fix-details';
import { rerunRequest } from '../results/rerun';
import { sourceColumn } from '../results/reveal';
import type { Services } from '../services';
import { command, offer, Problem, showError, type NextSteps } from '../shell/errors';
import { count } from '../shell/plain-text';
import { saveAs } from '../shell/save-as';
import { VirtualDocuments } from '../shell/virtual-documents';

const depths = [
  {
    label: 'Quick Check',
    detail: 'Rebuilds your edits, then runs the reproducer and its failing variants.',
    lit: false,
  },
  { label: 'Full Check', detail: "Also runs the guilty pass's regression tests.", lit: true },
];

export function activate(services: Services): void {
  const { active, tasks, log } = services;
  const problems = vscode.languages.createDiagnosticCollection('faultline');
  const documents = new VirtualDocuments('faultline-check');
  services.own(problems, documents);
  let last: FixResult | undefined;

  services.command('checkFix', async () => {
    const result = active.require();
    const depth = await vscode.window.showQuickPick(depths, { title: 'Check My Fix' });
    if (!depth || !(await saveEdits(services))) return;
    await check({ ...rerunRequest(result), lit: depth.lit });
  });

  async function check(request: CheckFixRequest): Promise<void> {
    problems.clear();
    const checked = (last = await tasks.run('Checking your fix', 'checkFix', request));
    problems.set(checked.compileErrors.map((error) => [vscode.Uri.file(error.path), [diagnostic(error)]]));

    const details = () => documents.create('check-fix.diff', fixDetails(checked));
    const first: NextSteps =
      checked.compileErrors.length > 0
        ? { 'Show Problems': command('workbench.actions.view.problems') }
        : {
            'Show Details': async () => vscode.window.showTextDocument(details(), { viewColumn: await sourceColumn() }),
          };
    offer(checked.fixed ? 'info' : 'warning', checked.summary, {
      ...first,
      ...(checked.objections?.some(({ kind }) => kind === 'assertion') && {
        'The Assertion Was Wrong': () =>
          check({ ...request, assertionWasWrong: true }).catch((error: unknown) => showError(error, log)),
      }),
      'Save as JSON': command('faultline.saveFixResult'),
    });
  }

  services.command('saveFixResult', () => {
    if (last) return saveAs(log, 'check-fix.json', JSON.stringify(last, null, 2));
    throw new Problem('No fix has been checked yet.', { 'Check My Fix': command('faultline.checkFix') });
  });
}

/** The build reads the disk, so an unsaved edit would be checked as if it were not there. */
async function saveEdits({ active }: Services): Promise<boolean> {
  const unsaved: vscode.TextDocument[] = [];
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && (await active.root?.pathOf(document.fileName))) unsaved.push(document);
  }
  if (unsaved.length === 0) return true;
  const question = `Save ${count(unsaved.length, 'edited file')} before the check?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true }, 'Save and Check'))) return false;
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}

function diagnostic({ line, column, message }: CompileError): vscode.Diagnostic {
  const at = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
  return Object.assign(new vscode.Diagnostic(new vscode.Range(at, at), message), { source: 'Faultline' });
}
