// Offers Faultline's tools to the editor's chat agents.
import { omit, omitBy } from 'lodash-es';
import * as vscode from 'vscode';
import { Cancelled, messageOf } from '../../server/base/diagnostics/errors';
import type { IsolateRequest } from '../../server/base/protocol/operations';
import type { Report } from '../../server/base/protocol/report';
import { readOnlyTools, tools } from '../../server/operations/model-tools';
import type { Ask } from '../../server/operations';
import { newRunId } from '../results/history';
import { reveal } from '../results/reveal';
import { ownRoots } from '../results/source-root';
import type { Services } from '../services';
import { modelBounds, withSettings } from '../shell/settings';

interface ChatTool {
  prepareInvocation(): object;
  invoke(options: { input: unknown }, token: vscode.CancellationToken): Promise<object>;
}

/** What VS Code has from 1.95. */
interface ToolsApi {
  lm?: { registerTool?(name: string, tool: ChatTool): vscode.Disposable };
  LanguageModelToolResult: new (parts: object[]) => object;
  LanguageModelTextPart: new (text: string) => object;
}

export function activate(services: Services): void {
  const api = vscode as unknown as ToolsApi;
  if (!api.lm?.registerTool) return;
  const reports: Report[] = [];

  for (const [name, tool] of Object.entries(tools)) {
    const invoke = async ({ input }: { input: unknown }, token: vscode.CancellationToken) => {
      const bounds = modelBounds();
      const ask: Ask = (operation, request) =>
        services.tasks.run(`An agent is using ${name}`, operation, asSet(request), undefined, { bounds, token });
      try {
        const { text, data } = await tool.call(input, { ask, folder: bounds.folders[0], reports });
        if (name === 'isolate') await show(services, reports[Number(data.result) - 1]!);
        return new api.LanguageModelToolResult([new api.LanguageModelTextPart(text)]);
      } catch (error) {
        throw error instanceof Cancelled ? new vscode.CancellationError() : error;
      }
    };
    // Unlike an MCP server's tool, an extension's runs unasked unless it brings its own question.
    const message = 'This runs a compiler on its input, rebuilt with any edits to its source.';
    const question = { confirmationMessages: { title: `Let the agent use Faultline's ${name}?`, message } };
    const prepareInvocation = () => (readOnlyTools.has(name) ? {} : question);
    services.own(api.lm.registerTool(`faultline_${name}`, { prepareInvocation, invoke }));
  }
}

/** The user's limits and judge hold for an agent too. A model's request cannot carry the other two settings. */
function asSet<Request>(request: Request): Request {
  if (!('source' in (request as object))) return request;
  const given = omitBy(request as object, (value) => value === undefined) as IsolateRequest;
  return omit(withSettings(given), 'aliveTv', 'jobs') as Request;
}

/** It is kept without its request, because a model's flags are not the user's word. */
async function show(services: Services, report: Report): Promise<void> {
  const id = newRunId();
  const roots = await ownRoots(report);
  await services.remember({ id, report }).catch((error: unknown) => services.log.warn(messageOf(error)));
  services.active.show({ id, report, status: 'finished', roots });
  await vscode.commands.executeCommand('faultline.showTimeline', { preserveFocus: true });
  const [best] = services.active.ranking.spans;
  if (best && (await roots[0]?.locate(best.path))) await reveal(services, best, true);
}
