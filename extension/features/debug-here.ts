import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { DebugCommand } from '../../server/protocol/operations';
import { joinWords } from '../../server/protocol/shell-words';
import { debuggers, defaultTerminalDebugger, responseFile, terminalCommand } from '../results/debugging';
import type { TerminalDebugger } from '../results/debugging';
import { replayRequest } from '../results/rerun';
import { reveal, type Place } from '../results/reveal';
import { place } from '../results/wording';
import type { Services } from '../services';
import { command, offer, Problem } from '../shell/errors';
import { setting } from '../shell/settings';

interface Stop {
  file: string;
  lineNumber: number;
}

/** From a hover or a lens, from the gutter's menu, from the tree of suspects, or nothing for the cursor. */
type Argument = Stop | { uri: vscode.Uri; lineNumber: number } | { item: Place } | vscode.Uri | undefined;

export function activate(services: Services): void {
  services.command('debugHere', async (argument: Argument) => {
    const request = replayRequest(services.active.require());
    const stop = await stopFor(services, argument);
    const run = await services.tasks.run('Preparing to debug', 'debugCommand', request);

    const choice = setting<TerminalDebugger | 'auto'>('debugger') ?? 'auto';
    const installed = choice === 'auto' && debuggers.find(({ extension }) => vscode.extensions.getExtension(extension));
    if (!installed) return offerCommand(choice === 'auto' ? defaultTerminalDebugger() : choice, run, stop);

    const argumentsFile = services.storagePath('debug', `${process.pid}.rsp`);
    await mkdir(dirname(argumentsFile), { recursive: true });
    await writeFile(argumentsFile, responseFile(run.args));
    addBreakpoint(stop);
    const launch = installed.launch({ ...run, args: [`@${argumentsFile}`] });
    if (await vscode.debug.startDebugging(undefined, { name: 'Faultline', request: 'launch', ...launch })) return;
    offerCommand(defaultTerminalDebugger(), run, stop);
  });
}

async function stopFor(services: Services, argument: Argument): Promise<Stop> {
  if (argument && 'file' in argument) return argument;
  if (argument && 'lineNumber' in argument) return { file: argument.uri.fsPath, lineNumber: argument.lineNumber };
  const editor =
    argument && 'item' in argument ? await reveal(services, argument.item) : vscode.window.activeTextEditor;
  if (editor && (await services.active.root?.pathOf(editor.document.fileName))) {
    return { file: editor.document.fileName, lineNumber: editor.selection.active.line + 1 };
  }
  throw new Problem("Put the cursor on a line of the compiler's source first.", {
    'Go to Suspect': command('faultline.pickSuspect'),
  });
}

function addBreakpoint({ file, lineNumber }: Stop): void {
  const exists = vscode.debug.breakpoints.some(
    (point) =>
      point instanceof vscode.SourceBreakpoint &&
      point.enabled &&
      point.location.uri.fsPath === file &&
      point.location.range.start.line === lineNumber - 1,
  );
  const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(lineNumber - 1, 0));
  if (!exists) vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location)]);
}

function offerCommand(name: TerminalDebugger, run: DebugCommand, { file, lineNumber }: Stop): void {
  const words = terminalCommand(name, run, file, lineNumber);
  offer('info', `The ${name} command that stops at ${place({ path: file, line: lineNumber })} is ready.`, {
    // The debugger is the terminal's own program, so no shell reads the words.
    'Run in Terminal': () =>
      vscode.window
        .createTerminal({ name, shellPath: name, shellArgs: words.slice(1), cwd: run.cwd, isTransient: true })
        .show(),
    'Copy Command': () => vscode.env.clipboard.writeText(`cd ${joinWords([run.cwd])} && ${joinWords(words)}`),
  });
}
