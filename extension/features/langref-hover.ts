// Shows LangRef in a hover on LLVM IR.
import * as vscode from 'vscode';
import type { LangrefSection } from '../../server/base/protocol/operations';
import type { Services } from '../services';
import { escapeMarkdown } from '../shell/plain-text';

const irDocuments = [{ language: 'faultline-ir' }, { language: 'llvm' }, { pattern: '**/*.ll' }];

// udiv   nsw   @llvm.ctpop.i32     but not %x, @main, !0, #1, i32 or a label
const documented = /^(?!i\d+$)(@llvm\.[\w.]+|[a-z][a-z0-9_]*)$/;

/** On an opcode, a flag or an intrinsic: its section of the checkout's LangRef. */
export function activate(services: Services): void {
  const { active, server } = services;
  // Each question costs the server a worker, and the mouse asks many.
  const answers = new Map<string, LangrefSection[]>();

  services.own(active.onDidChange(() => answers.clear()));

  const provideHover: vscode.HoverProvider['provideHover'] = async (document, position, token) => {
    const range = document.getWordRangeAtPosition(position, /[%@!#]?[\w.$-]+:?/);
    const word = range ? document.getText(range) : '';
    const instruction = document.lineAt(position).text;
    const before = instruction.slice(0, position.character);
    const isCode = /^[^;"]*$/.test(before.replace(/"[^"]*"/g, ''));
    if (!isCode || !documented.test(word) || !vscode.workspace.isTrusted) return undefined;

    const ask = (toolchain?: string) => server.call('langref', { words: [word], instruction, toolchain }, { token });
    const key = `${word}\n${instruction}`;
    // The report's toolchain may be another machine's. Without any LangRef there is simply no hover.
    const sections =
      answers.get(key) ??
      (await ask(active.current?.report.toolchain.id)
        .catch(() => ask())
        .catch(() => undefined));
    if (!sections) return undefined;
    answers.set(key, sections);
    return sections.length > 0 ? new vscode.Hover(sections.map(markdownOf), range) : undefined;
  };
  services.own(vscode.languages.registerHoverProvider(irDocuments, { provideHover }));
}

/** The text is the checkout's, so it is not trusted. */
function markdownOf({ title, markdown, path, line }: LangrefSection): vscode.MarkdownString {
  const address = vscode.Uri.file(path).with({ fragment: `L${line}` });
  return new vscode.MarkdownString(`**${escapeMarkdown(title)}** · [LangRef](${address.toString()})\n\n${markdown}`);
}
