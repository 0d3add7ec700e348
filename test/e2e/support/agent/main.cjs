// An extension that stands for a chat agent and its model. The tests script both through files beside the workspace.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');

const file = (name) => join(vscode.workspace.workspaceFolders[0].uri.fsPath, '..', name);
const read = (name) => JSON.parse(readFileSync(file(name), 'utf8'));

async function callTool() {
  const { name, input } = read('call.json');
  let answer;
  try {
    const { content } = await vscode.lm.invokeTool(name, { input });
    answer = { text: content.map(({ value }) => value).join('') };
  } catch (error) {
    answer = { error: error.message };
  }
  writeFileSync(file('answer.json'), JSON.stringify(answer));
}

const model = { id: 'one', name: 'Scripted One', family: 'scripted', version: '1', capabilities: {} };

exports.activate = () => {
  vscode.commands.registerCommand('scripted.callTool', callTool);
  vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () =>
      existsSync(file('replies.json')) ? [{ ...model, maxInputTokens: 1e6, maxOutputTokens: 1e4 }] : [],
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      writeFileSync(file('prompts.json'), JSON.stringify(messages.map(({ content }) => content[0].value)));
      progress.report(new vscode.LanguageModelTextPart(read('replies.json')[(messages.length - 1) / 2]));
    },
    provideTokenCount: async () => 1,
  });
};
