// Reads and changes the extension's settings.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Bounds, IsolateRequest, RunOptions, SandboxSettings } from '../../server/base/protocol/operations';

const configuration = () => vscode.workspace.getConfiguration('faultline');
const isInWorkspace = (name: string) => configuration().inspect(name)?.workspaceValue !== undefined;

export function setting<T>(name: string): T | undefined {
  return configuration().get<T>(name) ?? undefined;
}

export function onSettingChange(name: string, listener: () => unknown): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`faultline.${name}`)) listener();
  });
}

/** Changes a setting in the place that decides it now. */
export async function changeSetting(name: string, value: unknown): Promise<void> {
  await configuration().update(name, value, !isInWorkspace(name));
}

/** Opens the settings at the level that decides. In a remote window, the user's level does not hold a machine's paths. */
export async function openSettings(name?: string): Promise<void> {
  const level = name && isInWorkspace(name) ? 'Workspace' : vscode.env.remoteName ? 'Remote' : '';
  const query = name ? `faultline.${name}` : '@ext:faultline.faultline';
  await vscode.commands.executeCommand(`workbench.action.open${level}Settings`, { query });
}

export function workspaceFolders(): string[] {
  return vscode.workspace.workspaceFolders?.map((folder) => folder.uri.fsPath) ?? [];
}

/** What the user lets a model read and run. */
export function modelBounds(): Bounds {
  return { folders: workspaceFolders(), programs: setting<boolean>('models.allowPrograms') === true };
}

/** VS Code takes a setting of the machine's scope from the user alone, and never from a workspace. */
export function sandboxSettings(): SandboxSettings {
  return { noSandbox: setting('sandbox') === false, workspace: workspaceFolders() };
}

/** Takes `~`, `${workspaceFolder}` and paths relative to `base`. */
export function expandPath(path: string, base = workspaceFolders()[0] ?? homedir()): string {
  const folder = workspaceFolders()[0] ?? base;
  const expanded = path.replace(/^~(?=\/|$)/, () => homedir()).replace('${workspaceFolder}', () => folder);
  return resolve(base, expanded);
}

export function cacheSetting(): string | undefined {
  const path = setting<string>('cacheDirectory');
  return path ? expandPath(path) : undefined;
}

export function runOptions(): RunOptions {
  const aliveTv = setting<string>('aliveTv');
  return {
    judge: setting('judge'),
    // A bare name is sought on PATH.
    aliveTv: aliveTv?.includes('/') ? expandPath(aliveTv) : aliveTv || undefined,
    timeoutSeconds: positive('timeout'),
    jobs: positive('jobs'),
  };
}

/** Adds the settings to what the user chose for one reproducer. */
export function withSettings(request: IsolateRequest): IsolateRequest {
  return { ...runOptions(), ranker: setting('ranker'), budget: positive('budget'), ...request };
}

function positive(name: string): number | undefined {
  const value = setting<unknown>(name);
  return typeof value === 'number' && value >= 1 ? Math.floor(value) : undefined;
}
