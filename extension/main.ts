// The extension's entry point, which activates each feature.
import type * as vscode from 'vscode';
import * as chatTools from './features/chat-tools';
import * as checkFix from './features/check-fix';
import * as codeLens from './features/code-lens';
import * as debugHere from './features/debug-here';
import * as explainedDiff from './features/explained-diff';
import * as explorerBadges from './features/explorer-badges';
import * as exportReport from './features/export-report';
import * as heat from './features/heat';
import * as heatControls from './features/heat-controls';
import * as historyView from './features/history-view';
import * as hover from './features/hover';
import * as isolate from './features/isolate';
import * as langrefHover from './features/langref-hover';
import * as mcpServer from './features/mcp-server';
import * as navigation from './features/navigation';
import * as openReport from './features/open-report';
import * as reduce from './features/reduce';
import * as setUp from './features/set-up';
import * as since from './features/since';
import * as statusBar from './features/status-bar';
import * as stepDiff from './features/step-diff';
import * as suggestFix from './features/suggest-fix';
import * as suspectsView from './features/suspects-view';
import * as timeline from './features/timeline';
import * as toolchainsView from './features/toolchains-view';
import { Services } from './services';

// Of two hovers on one word, the later feature's comes first.
const features = [
  langrefHover,
  chatTools,
  checkFix,
  codeLens,
  debugHere,
  explainedDiff,
  explorerBadges,
  exportReport,
  heat,
  heatControls,
  historyView,
  hover,
  isolate,
  mcpServer,
  navigation,
  openReport,
  reduce,
  setUp,
  since,
  statusBar,
  stepDiff,
  suggestFix,
  suspectsView,
  timeline,
  toolchainsView,
];

let services: Services | undefined;

export function activate(context: vscode.ExtensionContext): void {
  services = new Services(context);
  for (const feature of features) feature.activate(services);
}

export async function deactivate(): Promise<void> {
  await services?.server.stop();
}
