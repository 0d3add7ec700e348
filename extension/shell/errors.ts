// Shows errors and notifications, with buttons for the next step.
import * as vscode from 'vscode';
import { worded, wordsOf } from '../../server/base/diagnostics';
import { Cancelled, FaultlineError, messageOf, type Remedy } from '../../server/base/diagnostics/errors';
import type { WayOut } from '../../server/base/diagnostics/voice';
import { shorten } from '../../server/base/text/phrases';
import { printable } from '../../server/base/text/printable';
import { plain } from './plain-text';
import { openSettings } from './settings';

/** Buttons, by title. */
export type NextSteps = Record<string, () => unknown>;

/** A problem of the editor's own, with its way out. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly nextSteps: NextSteps = {},
  ) {
    super(message);
  }
}

export class ServerStopped extends Error {
  constructor() {
    super('The Faultline server stopped unexpectedly. It starts again with the next command.');
  }
}

/** How the command that failed can be put right. */
export interface Retries {
  again?(): unknown;
  editCommand?(): unknown;
  editJudging?(): unknown;
  goOnAnyway?(): unknown;
  useBaseline?(): unknown;
}

export function command(name: string, ...args: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(name, ...args);
}

export const editorMessageOf = (error: unknown) =>
  error instanceof FaultlineError ? wordsOf(error.diagnostic, 'editor') : messageOf(error);

/** Shows an error once, with the next step as a button. */
export function showError(error: unknown, log: vscode.LogOutputChannel, retries: Retries = {}): void {
  if (error instanceof Cancelled) return log.info('Cancelled.');
  const foreseen = error instanceof FaultlineError || error instanceof Problem || error instanceof ServerStopped;
  log.error(!foreseen && error instanceof Error ? error : messageOf(error));
  const message = foreseen ? editorMessageOf(error) : `Faultline failed: ${messageOf(error)}`;
  const mild = error instanceof Problem || (error instanceof FaultlineError && error.kind === 'not-reproduced');
  const steps = Object.entries(nextSteps(error, retries));
  // A notification runs lines together, and a compiler's errors cannot be read that way.
  const showWhole = async () =>
    vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: printable(message) }));
  if (message.includes('\n')) steps.splice(Math.min(2, steps.length - 1), 1, ['Show Full Error', showWhole]);
  offer(mild ? 'warning' : 'error', message, Object.fromEntries(steps));
}

/** Shows a notification without waiting for it, since it may stay for ever. */
export function offer(severity: 'info' | 'warning' | 'error', message: string, steps: NextSteps = {}): void {
  const { showInformationMessage: info, showWarningMessage: warning, showErrorMessage: error } = vscode.window;
  const byLevel = { info, warning, error };
  const show: (message: string, ...items: string[]) => Thenable<string | undefined> = byLevel[severity];
  void show(plain(shorten(message, 900)), ...Object.keys(steps)).then((title) => title && steps[title]?.());
}

function nextSteps(error: unknown, { again, editCommand, editJudging, goOnAnyway, useBaseline }: Retries): NextSteps {
  if (error instanceof Problem) return error.nextSteps;
  const showLog = { 'Show Log': command('faultline.showLog') };
  const tryAgain: NextSteps = again ? { 'Try Again': again } : {};
  if (!(error instanceof FaultlineError)) return { ...tryAgain, ...showLog };
  const buttonFor = (wayOut: WayOut): NextSteps => {
    if (wayOut === 'judging') return editJudging ? { 'Say What Counts as a Failure': editJudging } : {};
    if (wayOut === 'anyway') return goOnAnyway ? { 'Go On Anyway': goOnAnyway } : {};
    if (wayOut === 'toolchains') return { 'Show Toolchains': command('faultline.toolchains.focus') };
    if (wayOut === 'set-up') return { 'Set Up Toolchain': command('faultline.prepare') };
    return { 'Open Settings': () => openSettings(wayOut.split(' ')[1]) };
  };
  const named: NextSteps = Object.assign({}, ...worded(error.diagnostic, 'editor').waysOut.map(buttonFor));
  const remedies: Record<Remedy, NextSteps> = {
    prepare: buttonFor('set-up'),
    'edit-command': editCommand ? { 'Edit Command': editCommand } : {},
    'open-settings': Object.keys(named).length > 0 ? {} : { 'Open Settings': () => openSettings() },
    'show-log': tryAgain,
    'go-on-anyway': buttonFor('anyway'),
    'use-baseline': useBaseline ? { 'Use Tools from Before the Edit': useBaseline } : {},
  };
  // The first button is the likeliest way out, and more than three do not fit.
  const steps = { ...remedies[error.remedy ?? (error.kind === 'setup' ? 'show-log' : 'edit-command')], ...named };
  return Object.fromEntries(Object.entries({ ...steps, ...showLog }).slice(0, 3));
}
