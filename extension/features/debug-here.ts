// Starts a debugger on the failing compile, stopped at a line of the compiler.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { DebugCommand } from '../../server/base/protocol/operations';
import { placeOf } from '../../server/base/text/phrases';
import { joinWords } from '../../server/base/text/shell-words';
import { replayRequest } from '../results/active-result';
import {
  debuggers,
  defaultTerminalDebugger,
  findLldbDap,
  responseFile,
  terminalCommand,
  type Stop,
  type TerminalDebugger,
} from '../results/debugging';
import { isAt, placesIn, type Place } from '../results/places';
import { reveal } from '../results/reveal';
import type { Services } from '../services';
import { command, offer, Problem } from '../shell/errors';
import { setting } from '../shell/settings';

/** From a hover or a lens, from the gutter's menu, from a list of the report's places, or nothing for the cursor. */
type Argument =
  Stop | { uri: vscode.Uri; lineNumber: number } | { item: Place & { hit?: number } } | vscode.Uri | undefined;

/** Our own type of debugger, for those who have `lldb-dap` but no extension that runs it. */
const ownType = 'faultline';
const sessionName = 'Faultline';
const breakpointKey = 'breakpoint';

export function activate(services: Services): void {
  const { workspaceState } = services.context;
  // The editor keeps breakpoints through a reload, so which one is ours has to be kept too.
  const removeBreakpoint = () => {
    const ours = workspaceState.get<Stop>(breakpointKey);
    const found = ours ? breakpointsAt(ours) : [];
    if (found.length === 0) return;
    vscode.debug.removeBreakpoints(found);
    void workspaceState.update(breakpointKey, undefined);
  };
  // They reach an extension only after it has started.
  const whenRestored = vscode.debug.onDidChangeBreakpoints(removeBreakpoint);
  removeBreakpoint();
  services.own(
    whenRestored,
    vscode.debug.onDidTerminateDebugSession(({ name }) => name === sessionName && removeBreakpoint()),
  );

  const createDebugAdapterDescriptor = () => new vscode.DebugAdapterExecutable(findLldbDap() ?? 'lldb-dap');
  services.own(vscode.debug.registerDebugAdapterDescriptorFactory(ownType, { createDebugAdapterDescriptor }));

  services.command('debugHere', async (argument: Argument) => {
    const result = services.active.require();
    const stop = await withHit(services, await stopFor(services, argument));
    const path = await services.active.root?.pathOf(stop.file);
    const run = await services.tasks.run('Preparing to debug', 'debugCommand', { ...replayRequest(result), path });

    const choice = setting<TerminalDebugger | 'auto'>('debugger') ?? 'auto';
    const launcher = choice === 'auto' ? findLauncher() : undefined;
    if (!launcher) return offerCommand(choice === 'auto' ? defaultTerminalDebugger() : choice, run, stop);

    const argumentsFile = services.storagePath('debug', `${process.pid}.rsp`);
    await mkdir(dirname(argumentsFile), { recursive: true });
    await writeFile(argumentsFile, responseFile(run.args));
    // The last one would stop the compiler first, and its count was for another run.
    removeBreakpoint();
    whenRestored.dispose();
    await workspaceState.update(breakpointKey, addBreakpoint(stop) ? stop : undefined);
    const launch = launcher({ program: run.program, cwd: run.cwd, args: [`@${argumentsFile}`] });
    if (await vscode.debug.startDebugging(undefined, { name: sessionName, request: 'launch', ...launch })) return;
    offerCommand(defaultTerminalDebugger(), run, stop);
  });
}

function findLauncher(): ((run: DebugCommand) => { type: string }) | undefined {
  const [, installed] = Object.entries(debuggers).find(([id]) => vscode.extensions.getExtension(id)) ?? [];
  // Containers often forbid turning address randomisation off.
  return installed ?? (findLldbDap() ? (run) => ({ type: ownType, disableASLR: false, ...run }) : undefined);
}

async function stopFor(services: Services, argument: Argument): Promise<Stop> {
  if (argument && 'file' in argument) return argument;
  if (argument && 'lineNumber' in argument) return { file: argument.uri.fsPath, lineNumber: argument.lineNumber };
  const item = argument && 'item' in argument ? argument.item : undefined;
  const editor = item ? await reveal(services, item) : vscode.window.activeTextEditor;
  if (editor && (await services.active.root?.pathOf(editor.document.fileName))) {
    return { file: editor.document.fileName, lineNumber: editor.selection.active.line + 1, hit: item?.hit };
  }
  throw new Problem("Put the cursor on a line of the compiler's source first.", {
    'Go to Suspect': command('faultline.pickSuspect'),
  });
}

/** Adds which of the line's executions matters, where the report knows. */
async function withHit({ active, sources }: Services, stop: Stop): Promise<Stop> {
  const source = await sources.of(await vscode.workspace.openTextDocument(stop.file));
  const { report } = active.require();
  const here = source ? placesIn(report).filter(isAt(source, stop.lineNumber)) : [];
  return { ...stop, hit: stop.hit ?? here.find(({ hit }) => hit)?.hit };
}

const breakpointsAt = ({ file, lineNumber }: Stop) =>
  vscode.debug.breakpoints.filter(
    (point) =>
      point instanceof vscode.SourceBreakpoint &&
      point.enabled &&
      point.location.uri.fsPath === file &&
      point.location.range.start.line === lineNumber - 1,
  );

/** Leaves a breakpoint of the user's own on that line as it is. */
function addBreakpoint(stop: Stop): vscode.SourceBreakpoint | undefined {
  if (breakpointsAt(stop).length > 0) return undefined;
  const { file, lineNumber, hit = 1 } = stop;
  const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(lineNumber - 1, 0));
  const breakpoint = new vscode.SourceBreakpoint(location, true, undefined, hit > 1 ? String(hit) : undefined);
  vscode.debug.addBreakpoints([breakpoint]);
  return breakpoint;
}

function offerCommand(name: TerminalDebugger, run: DebugCommand, stop: Stop): void {
  const words = terminalCommand(name, run, stop);
  offer('info', `The ${name} command that stops at ${placeOf({ path: stop.file, line: stop.lineNumber })} is ready.`, {
    // The debugger is the terminal's own program, so no shell reads the words.
    'Run in Terminal': () =>
      vscode.window
        .createTerminal({ name, shellPath: name, shellArgs: words.slice(1), cwd: run.cwd, isTransient: true })
        .show(),
    'Copy Command': () => vscode.env.clipboard.writeText(`cd ${joinWords([run.cwd])} && ${joinWords(words)}`),
  });
}
