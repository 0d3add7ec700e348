import * as vscode from 'vscode';
import type { Ask } from '../../server/api';
import { tools } from '../../server/mcp/tools';
import { Cancelled, messageOf } from '../../server/protocol/errors';
import type { Report } from '../../server/protocol/report';
import { newRunId } from '../results/history';
import { SourceRoot } from '../results/source-root';
import type { Services } from '../services';
import { setting, workspaceFolders } from '../shell/settings';

/** What VS Code has from 1.95. */
interface ToolsApi {
  lm?: {
    registerTool?(
      name: string,
      tool: { invoke(options: { input: unknown }, token: vscode.CancellationToken): Promise<object> },
    ): vscode.Disposable;
  };
  LanguageModelToolResult: new (parts: object[]) => object;
  LanguageModelTextPart: new (text: string) => object;
}

export function activate(services: Services): void {
  const api = vscode as unknown as ToolsApi;
  if (!api.lm?.registerTool) return;
  const reports: Report[] = [];

  for (const [name, tool] of Object.entries(tools)) {
    const invoke = async ({ input }: { input: unknown }, token: vscode.CancellationToken) => {
      const bounds = { folders: workspaceFolders(), programs: setting<boolean>('models.allowPrograms') === true };
      const ask: Ask = (operation, request) =>
        services.tasks.run(`An agent is using ${name}`, operation, request, undefined, { bounds, token });
      try {
        const { text, data } = await tool.call(input, { ask, folder: bounds.folders[0], reports });
        if (name === 'isolate') await show(services, reports[Number(data.result) - 1]!);
        return new api.LanguageModelToolResult([new api.LanguageModelTextPart(text)]);
      } catch (error) {
        throw error instanceof Cancelled ? new vscode.CancellationError() : error;
      }
    };
    services.own(api.lm.registerTool(`faultline_${name}`, { invoke }));
  }
}

/** It is kept without its request, because a model's flags are not the user's word. */
async function show(services: Services, report: Report): Promise<void> {
  const id = newRunId();
  const { sourceRoot } = report.toolchain;
  const root = sourceRoot ? await SourceRoot.open(sourceRoot, report) : undefined;
  await services.remember({ id, report }).catch((error: unknown) => services.log.warn(messageOf(error)));
  services.active.show({ id, report, status: 'finished', roots: root ? [root] : [] });
  await vscode.commands.executeCommand('faultline.showTimeline', { preserveFocus: true });
}
