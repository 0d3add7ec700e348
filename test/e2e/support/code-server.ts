import { existsSync, realpathSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { guardSession, killSession, startGuard } from '../../../server/base/process/reaper';

export interface CodeServer {
  url: string;
  stop(): Promise<void>;
}

const settings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'workbench.editor.empty.hint': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'chat.disableAIFeatures': true,
  'debug.openDebug': 'openOnSessionStart',
  'git.enabled': false,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'breadcrumbs.enabled': false,
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
  'editor.cursorBlinking': 'solid',
  'editor.occurrencesHighlight': 'off',
  // Colouring LLVM's long files takes more of the processor than anything else that the editor does here.
  ...(!process.env.FAULTLINE_E2E_SCREENSHOTS && { '[cpp]': { 'editor.maxTokenizationLineLength': 1 } }),
  'workbench.shadows': false,
  'workbench.commandPalette.experimental.enableNaturalLanguageSearch': false,
  'editor.accessibilitySupport': 'off',
  'editor.hover.showLongLineWarning': false,
  'editor.folding': false,
  'editor.links': false,
  'editor.colorDecorators': false,
  'editor.bracketPairColorization.enabled': false,
  'editor.matchBrackets': 'never',
  'workbench.editor.languageDetection': false,
  'faultline.budget': 20,
  // On a busy machine, a run that is only slow must not count as a hang.
  'faultline.timeout': 600,
};

/** The other built-in extensions, such as Git and the JSON server, would start again at every reload. */
async function fewBuiltIns(program: string, home: string): Promise<string[]> {
  const prefix = join(realpathSync(program), '../..');
  const all = ['share/code-server', '.'].map((path) => join(prefix, path, 'lib/vscode/extensions')).find(existsSync);
  if (!all) return [];
  const few = join(home, 'built-in');
  for (const name of ['cpp', 'theme-defaults', 'theme-seti']) {
    await cp(join(all, name), join(few, name), { recursive: true });
  }
  return ['--builtin-extensions-dir', few];
}

/** Starts a real VS Code on the loopback interface, with a fresh profile under `home` and these extensions. */
export async function startCodeServer(
  program: string,
  { home, vsix, env }: { home: string; vsix: string; env: Record<string, string> },
): Promise<CodeServer> {
  await mkdir(join(home, 'data/User'), { recursive: true });
  await writeFile(join(home, 'data/User/settings.json'), JSON.stringify(settings));
  await cp(join(__dirname, 'agent'), join(home, 'extensions/scripted.agent-1.0.0'), { recursive: true });
  const profile = [
    ...['--config', join(home, 'config.yaml')],
    ...['--user-data-dir', join(home, 'data')],
    ...['--extensions-dir', join(home, 'extensions')],
    ...(await fewBuiltIns(program, home)),
  ];
  // It needs the Node that comes with it, and no gallery.
  const environment = { ...env, PATH: dirname(program) + delimiter + process.env.PATH, EXTENSIONS_GALLERY: '{}' };
  await execa(program, [...profile, '--install-extension', vsix], { env: environment });

  const offline = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const args = [...profile, ...offline, '--auth', 'none', '--bind-addr', '127.0.0.1:0'];
  startGuard();
  const child = execa(program, args, { env: environment, detached: true, reject: false, all: true });
  const pid = child.pid!;
  const release = guardSession(pid);
  const url = await new Promise<string>((resolve, reject) => {
    let printed = '';
    child.all.on('data', (chunk) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec((printed += String(chunk)))?.[1];
      if (address) resolve(address);
    });
    void child.then(() => reject(new Error(`code-server ended:\n${printed}`)));
  });
  const stop = async () => {
    killSession(pid);
    release();
    await child;
  };
  return { url, stop };
}
