// Shows the result of checking a fix in the Testing view.
import { join } from 'node:path';
import { once } from 'lodash-es';
import * as vscode from 'vscode';
import type { ChangedInput, FixResult } from '../../server/base/protocol/operations';
import { statusWords } from '../../server/base/text/fix-sections';
import type { Services } from '../services';

/** One row of the Testing view. It fails if it has a `problem`, or a child that does. */
interface Check {
  label: string;
  description?: string;
  problem?: string;
  /** A file of the checkout, or an absolute path. */
  path?: string;
  line?: number;
  children?: Check[];
}

/** A label may show icons, and text from a reproducer is not to. */
const withoutIcons = (text: string) => text.replaceAll('$(', '$ (');

/** Shows the checks of a fix in the Testing view, which gets nothing of ours until there is a result. */
export function fixTests(services: Services): (result: FixResult | undefined) => void {
  const controllerOf = once(() => {
    const controller = vscode.tests.createTestController('faultline.fix', 'Faultline');
    const { Run } = vscode.TestRunProfileKind;
    const check = (lit: boolean) => () => void vscode.commands.executeCommand('faultline.checkFix', { lit });
    controller.createRunProfile('Quick Check', Run, check(false), true);
    controller.createRunProfile('Full Check', Run, check(true));
    services.own(controller);
    return controller;
  });

  return (result) => {
    const controller = controllerOf();
    if (!result) return controller.items.replace([]);
    const { sourceRoot } = result;
    const outcomes = new Map<vscode.TestItem, Check>();
    const itemOf = (check: Check, index: number) => {
      const { label, description, path, line = 1, children = [] } = check;
      const file = path?.startsWith('/') ? path : path && sourceRoot && join(sourceRoot, path);
      const uri = file ? vscode.Uri.file(file) : undefined;
      const item = controller.createTestItem(String(index), withoutIcons(label), uri);
      if (file) item.range = new vscode.Range(Math.max(line - 1, 0), 0, Math.max(line - 1, 0), 0);
      item.description = description;
      item.sortText = String(index).padStart(6, '0');
      item.children.replace(children.map(itemOf));
      outcomes.set(item, check);
      return item;
    };
    controller.items.replace(checksOf(result).map(itemOf));
    const run = controller.createTestRun(new vscode.TestRunRequest(), withoutIcons(result.summary), false);
    for (const [item, { problem, children = [] }] of outcomes) {
      if (problem) run.failed(item, new vscode.TestMessage(problem));
      else if (children.length === 0) run.passed(item);
    }
    run.end();
  };
}

function checksOf(result: FixResult): Check[] {
  const { compileErrors, reproducer, objections, witnesses, comparison, variants, lit, summary } = result;
  const failing = (input: { description: string; summary: string; text: string }): Check => ({
    label: input.description,
    problem: `${input.summary}\n\n${input.text}`,
  });
  const changed = ({ name, status, summary, diff = '' }: ChangedInput, fails: boolean): Check => ({
    label: name.replace(/^llvm\/test\//, ''),
    description: statusWords[status],
    path: name.startsWith('llvm/test/') ? name : undefined,
    problem: fails ? `${summary}\n\n${diff}` : undefined,
  });
  const changeOf = (name: string): ChangedInput =>
    lit?.changes?.find((change) => change.name === name) ?? { name, status: 'unjudged', summary: 'It fails.' };
  const checks: (Check | undefined)[] = [
    {
      label: 'Build',
      problem: reproducer || compileErrors.length > 0 ? undefined : summary,
      children: compileErrors.map(({ message, path, line }) => ({ label: message, problem: message, path, line })),
    },
    reproducer && {
      label: 'Reproducer',
      description: reproducer.summary,
      problem: reproducer.passes ? undefined : reproducer.summary,
    },
    objections && {
      label: 'Nothing is silenced',
      children: objections.map(({ message, path, line }) => ({ label: message, problem: message, path, line })),
    },
    witnesses && {
      label: 'Witnesses',
      description: `${witnesses.total} failed before`,
      children: witnesses.stillFailing.map(failing),
    },
    comparison && {
      label: 'Inputs that were right',
      description: `${comparison.changed.length} of ${comparison.total} changed`,
      children: comparison.changed.map((input) => changed(input, !['right', 'unjudged'].includes(input.status))),
    },
    variants && { label: 'Variants', description: `${variants.total} tried`, children: variants.failing.map(failing) },
    lit && {
      label: 'lit',
      description: `${lit.total} run in ${lit.directories.join(', ')}`,
      children: lit.newFailures.map((name) => changed(changeOf(name), true)),
    },
  ];
  return checks.filter((check) => check !== undefined);
}
