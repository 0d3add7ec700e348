// Opens saved reports in a checkout that suits them, and restores the last one after a reload.
import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { FaultlineError, isMissing, messageOf } from '../../server/base/diagnostics/errors';
import { parseReport, type Report } from '../../server/base/protocol/report';
import { newRunId, type SavedRun } from '../results/history';
import { reveal } from '../results/reveal';
import { matchSourceRoots, SourceRoot } from '../results/source-root';
import type { Services } from '../services';
import { command, Problem } from '../shell/errors';
import { workspaceFolders } from '../shell/settings';
import { askFile, askFolder } from '../shell/window';

const largestReportBytes = 128 << 20;
const activeRunKey = 'activeRun';
const heatStepKey = 'heatStep';

export function activate(services: Services): void {
  const { active, context, history, log } = services;

  services.command('openReport', async (clicked?: unknown) => {
    const dialog = { title: 'Open a Faultline Report', filters: { 'Faultline report': ['json'] } };
    const uri = clicked instanceof vscode.Uri ? clicked : await askFile(dialog);
    if (!uri) return;
    const report = await readReport(uri.fsPath);
    const known = await history.withReport(report);
    if (known) return present(services, known);
    const run = { id: newRunId(), report };
    // The file itself remains, so a history that cannot be written is no reason to refuse it.
    await services.remember(run).catch((error) => log.warn(`Not added to the history: ${messageOf(error)}`));
    await present(services, run);
  });

  services.command('openRun', async (id: string) => {
    const run = await history.load(id);
    if (run) return present(services, run);
    await vscode.commands.executeCommand('faultline.refreshHistory');
    throw new Problem('This run is no longer in the history.', { 'Open Report': command('faultline.openReport') });
  });

  services.command('closeReport', () => active.show(undefined));
  services.command('chooseSourceRoot', () => chooseSourceRoot(services));

  // Heat, its filter and the timeline come back after a reload.
  const restore = async () => {
    const id = context.workspaceState.get<string>(activeRunKey);
    const step = context.workspaceState.get<number>(heatStepKey);
    const run = id ? await history.load(id) : undefined;
    const result = run && (await resultOf(services, run));
    if (result && !active.current) active.show(result, step);
  };
  restore().catch((error) => log.warn(`The last report was not restored: ${messageOf(error)}`));
  services.own(
    active.onDidChange(() => {
      void context.workspaceState.update(activeRunKey, active.current?.id);
      void context.workspaceState.update(heatStepKey, active.step);
    }),
  );
}

async function resultOf(services: Services, run: SavedRun) {
  const status = run.report.complete ? ('finished' as const) : ('stopped' as const);
  return { ...run, status, roots: await knownRoots(services, run.report) };
}

async function present(services: Services, run: SavedRun): Promise<void> {
  services.active.awaited = undefined;
  services.active.show(await resultOf(services, run));
  await vscode.commands.executeCommand('faultline.showTimeline', { preserveFocus: true });
  await revealStart(services);
}

async function revealStart(services: Services): Promise<void> {
  const [best] = services.active.ranking.spans;
  if (best) await reveal(services, best);
}

async function readReport(path: string): Promise<Report> {
  try {
    const file = await stat(path);
    if (file.isFile() && file.size <= largestReportBytes) return parseReport(await readFile(path, 'utf8'));
    throw new Error(file.isFile() ? `it is larger than ${largestReportBytes >> 20} MB` : 'it is not a file');
  } catch (error) {
    const message =
      error instanceof FaultlineError
        ? error.message
        : `Cannot read ${path}: ${isMissing(error) ? 'there is no such file' : messageOf(error)}`;
    throw new Problem(message, { 'Open Another Report': command('faultline.openReport') });
  }
}

async function chooseSourceRoot(services: Services): Promise<void> {
  const { id, report } = services.active.require();
  const folder = `${report.toolchain.family}/`;
  const directory = await askFolder(`Choose the Checkout That Holds ${folder}`);
  if (!directory) return;
  if (!(await SourceRoot.open(directory, report))) {
    throw new Problem(`${directory} has no folder ${folder}. Choose the top of the checkout.`, {
      'Choose Checkout': command('faultline.chooseSourceRoot'),
    });
  }
  await services.context.workspaceState.update(chosenRootKey(report), directory);
  services.active.update(id, { roots: await knownRoots(services, report) });
  await revealStart(services);
}

/** Where the workspace's state holds the checkout that the user chose for a report. */
const chosenRootKey = (report: Report) => `sourceRoot.${report.toolchain.id}`;

/** The checkouts in which a saved report can be shown, with the one that the user chose for it first. */
async function knownRoots({ server, context }: Services, report: Report): Promise<SourceRoot[]> {
  const toolchains = vscode.workspace.isTrusted ? await server.call('preparedToolchains', null).catch(() => []) : [];
  // Many people open the compiler's own folder and not the checkout around it.
  const folders = workspaceFolders().flatMap((folder) =>
    folder.endsWith(`/${report.toolchain.family}`) ? [folder, dirname(folder)] : [folder],
  );
  const matches = await matchSourceRoots(report, [...folders, ...toolchains.flatMap((each) => each.sourceRoot ?? [])]);
  const directory = context.workspaceState.get<string>(chosenRootKey(report));
  const chosen = directory && (await SourceRoot.open(directory, report));
  return chosen ? [chosen, ...matches.filter((root) => root.directory !== directory)] : matches;
}
