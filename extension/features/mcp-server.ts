// Registers Faultline's MCP server with the editor.
import * as vscode from 'vscode';
import type { Services } from '../services';
import { cacheSetting, modelBounds, onSettingChange, sandboxSettings, setting } from '../shell/settings';

/** What VS Code has from 1.101. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
  McpStdioServerDefinition: new (label: string, command: string, args: string[], env: object) => object;
}

/** For agents that take only MCP servers from the editor. It is off by default, as chat would list each tool twice. */
export function activate(services: Services): void {
  const api = vscode as unknown as McpApi;
  if (!api.lm?.registerMcpServerDefinitionProvider) return;
  const changed = new vscode.EventEmitter<void>();
  const change = () => changed.fire();

  const provideMcpServerDefinitions = () => {
    if (!vscode.workspace.isTrusted || !setting('models.mcpServer')) return [];
    const args = [services.context.asAbsolutePath('dist/worker.js'), JSON.stringify(modelBounds())];
    if (sandboxSettings().noSandbox) args.push('--no-sandbox');
    const cache = cacheSetting();
    const env = { ELECTRON_RUN_AS_NODE: '1', ...(cache && { FAULTLINE_CACHE: cache }) };
    return [new api.McpStdioServerDefinition('Faultline', process.execPath, args, env)];
  };
  services.own(
    changed,
    ...['models', 'cacheDirectory', 'sandbox'].map((name) => onSettingChange(name, change)),
    vscode.workspace.onDidGrantWorkspaceTrust(change),
    vscode.workspace.onDidChangeWorkspaceFolders(change),
    api.lm.registerMcpServerDefinitionProvider('faultline', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  );
}
