// Asks how to build and check a project, and remembers the answers.
import * as vscode from 'vscode';
import type { ProjectRequest } from '../../server/base/protocol/requests';
import type { Services } from '../services';
import { askFolder } from '../shell/window';

/** Undefined if the user backs out. */
export async function chooseProject({ context }: Services, clicked: unknown): Promise<ProjectRequest | undefined> {
  const directory = clicked instanceof vscode.Uri ? clicked.fsPath : await askFolder("Choose the Project's Folder");
  if (!directory) return undefined;
  const key = `project.${directory}`;
  const last = context.workspaceState.get<ProjectRequest>(key);
  const ask = (title: string, prompt: string, value: string) =>
    vscode.window.showInputBox({ title, prompt, value, ignoreFocusOut: true });
  const build = await ask(
    'Build Command',
    'It runs in a copy of the folder, and has to optimise.',
    last?.build ?? 'make',
  );
  const check =
    build && (await ask('Check Command', 'It exits 0 when the program is right.', last?.check ?? 'make check'));
  const compilers = last?.compiler === 'gcc' ? ['gcc', 'clang'] : ['clang', 'gcc'];
  const compiler = check && (await vscode.window.showQuickPick(compilers, { title: 'Compiler', ignoreFocusOut: true }));
  if (!compiler) return undefined;
  const request = { directory, build, check, compiler: compiler as ProjectRequest['compiler'] };
  await context.workspaceState.update(key, request);
  return request;
}
