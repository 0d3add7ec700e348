// Finds and remembers the checkouts in which a saved report can be shown.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Report } from '../../server/base/protocol/report';
import type { Services } from '../services';
import { workspaceFolders } from '../shell/settings';
import { matchSourceRoots, SourceRoot } from './source-root';

/** Where the workspace's state holds the checkout that the user chose for a report. */
export const chosenRootKey = (report: Report) => `sourceRoot.${report.toolchain.id}`;

/** The checkouts in which a saved report can be shown, with the one that the user chose for it first. */
export async function knownRoots({ server, context }: Services, report: Report): Promise<SourceRoot[]> {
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
