// The extension's entry point, which activates each feature.
import type * as vscode from 'vscode';
import * as features from './features';
import { Services } from './services';

let services: Services | undefined;

export function activate(context: vscode.ExtensionContext): void {
  services = new Services(context);
  // Of two hovers on one word, the later feature's comes first, and LangRef's belongs last.
  const { langrefHover, ...others } = features;
  for (const feature of [langrefHover, ...Object.values(others)]) feature.activate(services);
}

export async function deactivate(): Promise<void> {
  await services?.server.stop();
}
