// Read-only documents that live in memory for as long as they are open.
import * as vscode from 'vscode';

const scheme = 'faultline-text';

export class VirtualDocuments {
  private readonly texts = new Map<string, string>();
  private made = 0;

  readonly subscriptions = [
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? 'This text is gone. Run the command again.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      // A change of language also closes a document, and opens it again at once.
      const isOpen = () => vscode.workspace.textDocuments.some((open) => open.uri.toString() === uri.toString());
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
