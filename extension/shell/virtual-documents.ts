// Read-only documents that live in memory for as long as they are open.
import * as vscode from 'vscode';

const scheme = 'faultline-text';

const urisInTabs = () =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) =>
      input instanceof vscode.TabInputTextDiff
        ? [input.original, input.modified]
        : input instanceof vscode.TabInputText
          ? input.uri
          : [],
    );

export class VirtualDocuments {
  private readonly texts = new Map<string, string>();
  private made = 0;

  readonly subscriptions = [
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? 'This text is gone. Run the command again.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      // A change of language also closes a document, and so does leaving its tab in the background.
      const isOpen = () =>
        [...vscode.workspace.textDocuments.map((it) => it.uri), ...urisInTabs()].some(
          (it) => it.toString() === uri.toString(),
        );
      if (uri.scheme === scheme) setImmediate(() => isOpen() || this.texts.delete(uri.path));
    }),
  ];

  /** The end of `name` decides the language. */
  create(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme, path: `/${Date.now().toString(36)}${this.made++}/${name}` });
    this.texts.set(uri.path, text);
    return uri;
  }
}
