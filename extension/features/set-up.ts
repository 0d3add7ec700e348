// The commands that prepare an instrumented toolchain.
import * as vscode from 'vscode';
import type { Family, PrepareRequest, SetupChoice } from '../../server/base/protocol/operations';
import type { Services } from '../services';
import { command, offer, Problem } from '../shell/errors';
import { plain } from '../shell/plain-text';
import { runOptions, workspaceFolders } from '../shell/settings';
import { askFolder, setContext } from '../shell/window';

type Item = vscode.QuickPickItem & { choice?: SetupChoice; prepared?: string };

const skip: Item = {
  label: '$(debug-step-over) Continue Without Heat',
  detail: 'Uses the compiler that is installed. Finds the causal passes, but no lines.',
};

export function activate(services: Services): void {
  const skipped = new Set<Family>();

  services.command('prepare', async () => {
    requireNoSetUp(services);
    const picked = await pickChoice(services);
    if (picked?.prepared) {
      await services.server.call('chooseToolchain', picked.prepared);
      await vscode.commands.executeCommand('faultline.refreshToolchains');
      const request = services.active.current?.request;
      const again = request && { 'Isolate Again': command('faultline.isolateAgain', request) };
      return offer('info', `${picked.prepared} is now the default toolchain.`, again);
    }
    if (!picked?.choice || !(await prepare(services, picked.choice))) return;
    offer('info', 'The toolchain is ready. Right-click a reproducer to isolate its bug.', {
      'Try the Example': command('faultline.tryExample'),
    });
  });

  services.command('addMissingCode', async () => {
    const { report, request } = services.active.require();
    if (!report.missingCode) return;
    const { libraries, backend } = report.missingCode;
    const additions = {
      libraries: libraries.length ? libraries : undefined,
      backend: backend.length ? backend : undefined,
    };
    await build(services, { ...additions, toolchain: report.toolchain.id });
    const again = request && { 'Isolate Again': command('faultline.isolateAgain', request) };
    offer('info', `${report.toolchain.id} now instruments ${[...libraries, ...backend].join(', ')}.`, again ?? {});
  });

  // Answers whether an isolation should go ahead.
  services.command('ensureToolchain', async (family: Family): Promise<boolean> => {
    const toolchains = await services.server.call('preparedToolchains', null);
    if (skipped.has(family) || toolchains.some((each) => each.family === family)) return true;
    requireNoSetUp(services);
    const picked = await pickChoice(services, family);
    if (picked === skip) skipped.add(family);
    return picked?.choice ? prepare(services, picked.choice) : picked === skip;
  });
}

function requireNoSetUp({ tasks }: Services): void {
  if (!tasks.find(['prepare'])) return;
  throw new Problem('A toolchain is being set up. Try again when it is ready.', {
    'Show Log': command('faultline.showLog'),
  });
}

/** With a family, an isolation is waiting for the answer. */
async function pickChoice({ server }: Services, family?: Family): Promise<Item | undefined> {
  const choices = await server.call('setupChoices', workspaceFolders());
  const items = choices
    .filter((choice) => !family || choice.family === family)
    .map((choice): Item => {
      const icon = choice.request.source || choice.asks === 'folders' ? 'repo' : 'package';
      return { label: `$(${icon}) ${plain(choice.label)}`, detail: plain(choice.detail), choice };
    });
  const spare = (await server.call('preparedToolchains', null))
    .filter((it) => !it.default && !it.problem)
    .map(({ id }): Item => ({ label: `$(check) Use ${plain(id)}`, detail: 'It is prepared already.', prepared: id }));
  return vscode.window.showQuickPick(family ? [...items, skip] : [...spare, ...items], {
    title: 'Set Up a Toolchain',
    placeHolder: "Heat needs a compiler with coverage. It is built once, in Faultline's own cache.",
    ignoreFocusOut: true,
  });
}

async function prepare(services: Services, choice: SetupChoice): Promise<boolean> {
  const supplied =
    choice.asks === 'libraries' ? await askLibraries(choice) : choice.asks ? await askFolders(choice) : {};
  if (!supplied) return false;
  await build(services, { ...choice.request, ...supplied });
  return true;
}

async function build({ tasks }: Services, request: PrepareRequest): Promise<void> {
  try {
    const prepared = await tasks.run('Setting up the toolchain', 'prepare', { ...request, jobs: runOptions().jobs });
    if (prepared.lost) offer('warning', prepared.lost.join(' '));
  } finally {
    await vscode.commands.executeCommand('faultline.refreshToolchains');
  }
  setContext('hasToolchain', true);
}

async function askLibraries({ request, libraries = [] }: SetupChoice): Promise<PrepareRequest | undefined> {
  const items = libraries.map((label) => ({ label, picked: request.libraries?.includes(label) }));
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Libraries to Instrument',
    placeHolder: 'Only their lines get heat. You can add more later.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return picked?.length ? { libraries: picked.map(({ label }) => label) } : undefined;
}

async function askFolders({ family }: SetupChoice): Promise<PrepareRequest | undefined> {
  const source = await askFolder("Choose the Compiler's Checkout");
  if (!source) return undefined;
  const reuse = { label: '$(folder) Choose Its Build Folder…', detail: 'Quicker. The folder is only read.' };
  const fresh = { label: '$(tools) I Have No Build', detail: 'Faultline configures a small build in its cache.' };
  const installed = {
    label: '$(package) Choose an Installed LLVM…',
    detail: "As quick. It must be the checkout's release, with its headers and static libraries.",
  };
  const ways = family === 'llvm' ? [reuse, installed, fresh] : [reuse, fresh];
  const picked = await vscode.window.showQuickPick(ways, { title: 'Is There a Build of This Checkout?' });
  if (picked === installed) {
    const install = await askFolder('Choose the Folder That Holds bin/llvm-config');
    return install ? { source, install } : undefined;
  }
  if (picked !== reuse) return picked && { source };
  const build = await askFolder('Choose the Build Folder', vscode.Uri.file(source));
  return build ? { source, build } : undefined;
}
