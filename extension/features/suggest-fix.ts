// The command that has the editor's language model propose a checked patch.
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { Cancelled, messageOf } from '../../server/base/diagnostics/errors';
import type { Ask } from '../../server/operations';
import { Repair, type Chat } from '../../server/operations/repair';
import { labelOf } from '../../server/operations/repair/certificate';
import { rerunRequest } from '../results/active-result';
import { sourceColumn } from '../results/reveal';
import type { Services } from '../services';
import { command, offer, Problem } from '../shell/errors';
import { plain } from '../shell/plain-text';
import { saveAs } from '../shell/save-as';
import { requireTrust } from '../shell/server';

const attempts = 8;
const minutes = 60;

export function activate(services: Services): void {
  const { active, server, log } = services;

  services.command('suggestFix', async () => {
    requireTrust();
    const of = active.require();
    const model = await chooseModel();
    if (!model) return;
    const originals = new Map<string, string>();
    const options = { title: 'Suggesting a fix', location: vscode.ProgressLocation.Notification, cancellable: true };
    const best = await vscode.window.withProgress(options, async (progress, button) => {
      const cancellation = new vscode.CancellationTokenSource();
      const { token } = cancellation;
      button.onCancellationRequested(() => cancellation.cancel());
      const timer = setTimeout(() => cancellation.cancel(), minutes * 60_000);
      const say = (message: string) => progress.report({ message: plain(message) });
      const ask: Ask = async (name, request) => {
        const answer = await server.call(name, request, {
          token,
          onUpdate: (update) => update.type === 'progress' && say(update.progress.stage),
        });
        if (name === 'readSource') originals.set((request as { path: string }).path, answer as string);
        return answer;
      };
      const repair = new Repair(
        { report: of.report, request: rerunRequest(of), attempts },
        {
          ask,
          askAsModel: (name, request) =>
            server.call(name, request, { token, bounds: { folders: [], programs: false } }),
          chat: chatWith(model, token, say),
          onAttempt: (attempt, how) => log.info(`Attempt ${attempt}: ${how}`),
        },
      );
      try {
        return (await repair.run()) ? repair.best : undefined;
      } catch (error) {
        if (!token.isCancellationRequested || button.isCancellationRequested) throw error;
        return undefined;
      } finally {
        clearTimeout(timer);
      }
    });
    if (!best) {
      const limits = `${attempts} attempts and ${minutes} minutes`;
      throw new Problem(`No patch from ${model.name} passed the full check within ${limits}.`, {
        'Show Log': command('faultline.showLog'),
      });
    }

    const { files, result } = best;
    const uriOf = (path: string) => vscode.Uri.file(join(result.sourceRoot!, path));
    const previews: string[] = [];
    for (const [path, text] of Object.entries(files)) {
      const [name, viewColumn] = [basename(path), await sourceColumn()];
      const sides = [uriOf(path), services.documents.create(name, text)];
      previews.push(String(sides[1]));
      const title = `${name}, as a model suggests`;
      await vscode.commands.executeCommand('vscode.diff', ...sides, title, { viewColumn, preview: false });
    }
    const label = labelOf(model.name);
    const close = () => {
      const isPreview = ({ input }: vscode.Tab) =>
        input instanceof vscode.TabInputTextDiff && previews.includes(String(input.modified));
      return vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isPreview)));
    };
    const accept = async () => {
      const edit = new vscode.WorkspaceEdit();
      for (const [path, text] of Object.entries(files)) {
        const document = await vscode.workspace.openTextDocument(uriOf(path));
        if (document.getText() !== originals.get(path)) {
          return offer('warning', `${basename(path)} has changed since the patch was made.`, savePatch);
        }
        edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
      }
      await vscode.workspace.applyEdit(edit);
      for (const [uri] of edit.entries()) {
        await vscode.window.showTextDocument(uri, { viewColumn: await sourceColumn(), preview: false });
      }
      await close();
    };
    const savePatch = { 'Save Patch…': () => saveAs(log, 'fix.diff', `${label}\n\n${result.patch}`) };
    offer('info', `${result.summary} ${label}`, { Accept: accept, Refuse: close, ...savePatch });
  });
}

/** Choosing is the user's consent, so even a single model is offered. */
async function chooseModel(): Promise<vscode.LanguageModelChat | undefined> {
  const models = (await vscode.lm?.selectChatModels?.()) ?? [];
  if (models.length === 0) {
    throw new Problem(
      'Suggest a Fix needs a language model, and this editor has none. Add an extension that gives one.',
    );
  }
  const detail = "Gets the reproducer and parts of the compiler's source. Its patches are built and run here.";
  const items = models.map((model) => ({ label: plain(model.name), description: plain(model.vendor), detail, model }));
  return (await vscode.window.showQuickPick(items, { title: 'Suggest a Fix' }))?.model;
}

function chatWith(model: vscode.LanguageModelChat, token: vscode.CancellationToken, say: (text: string) => void): Chat {
  const { User, Assistant } = vscode.LanguageModelChatMessage;
  return async (messages) => {
    say(`Waiting for ${model.name}`);
    let text = '';
    try {
      const asked = messages.map(({ role, content }) => (role === 'user' ? User : Assistant)(content));
      for await (const part of (await model.sendRequest(asked, {}, token)).text) text += part;
    } catch (error) {
      if (!token.isCancellationRequested) throw new Problem(`${model.name} gave no reply: ${messageOf(error)}`);
    }
    if (token.isCancellationRequested) throw new Cancelled();
    return { text };
  };
}
