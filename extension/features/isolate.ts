// The commands that isolate a bug, and show its report as it grows.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../server/base/diagnostics/errors';
import type { IsolateRequest, ReproducerSource } from '../../server/base/protocol/operations';
import type { RunStatus } from '../../server/base/protocol/panel';
import type { Report } from '../../server/base/protocol/report';
import { newRunId } from '../results/history';
import { reveal } from '../results/reveal';
import { ownRoots, type SourceRoot } from '../results/source-root';
import type { Services } from '../services';
import { command, offer, showError } from '../shell/errors';
import { runOptions, withSettings } from '../shell/settings';
import { isolating } from '../shell/tasks';
import { newestOnly, windowCaughtUp } from '../shell/window';
import { chooseProject } from '../starting/choose-project';
import { chooseRequest, nameOf, type Input } from '../starting/choose-request';
import { clipboardInput, fileInput, selectionInput } from '../starting/inputs';

type ChosenRequest = IsolateRequest & { source: ReproducerSource };

export function activate(services: Services): void {
  services.command('isolate', async (clicked?: unknown) => start(services, await fileInput(clicked)));
  services.command('isolateSelection', () => start(services, selectionInput()));
  services.command('isolateProject', (clicked?: unknown) => isolateProject(services, clicked));
  services.command('isolateClipboard', async () => start(services, await clipboardInput()));
  services.command(
    'isolateAgain',
    async (request: ChosenRequest) => (await mayStart(services)) && isolate(services, request),
  );
  services.command('tryExample', async () => {
    const example = vscode.Uri.file(services.context.asAbsolutePath('examples/crash.c'));
    await vscode.window.showTextDocument(example);
    await start(services, await fileInput(example));
  });
}

async function start(services: Services, given: Input | undefined, first?: 'judging'): Promise<void> {
  if (!given) return;
  const editCommand = () => start(services, given);
  const editJudging = () => start(services, given, 'judging');
  const attempt = async (chosen: Omit<IsolateRequest, 'source'>): Promise<void> => {
    try {
      if (await mayStart(services)) await isolate(services, { ...chosen, source: await given.read() });
    } catch (error) {
      showError(error, services.log, {
        editCommand,
        editJudging,
        again: () => attempt(chosen),
        goOnAnyway: () => attempt({ ...chosen, anyway: true }),
        useBaseline: () => attempt({ ...chosen, baseline: true }),
      });
    }
  };
  try {
    const chosen = await chooseRequest(services, given, first);
    const ready = chosen && (await vscode.commands.executeCommand<boolean>('faultline.ensureToolchain', chosen.family));
    if (ready) await attempt(chosen.request);
  } catch (error) {
    showError(error, services.log, { again: editCommand });
  }
}

/** A run may have taken minutes, so only the user ends it. */
async function mayStart({ tasks }: Services): Promise<boolean> {
  const running = tasks.find(isolating);
  if (!running) return true;
  const detail = `${running.title} has not finished. Two runs at once share the processor.`;
  const [stop, both] = ['Stop It', 'Run Both'];
  const options = { modal: true, detail };
  const answer = await vscode.window.showWarningMessage('Another run is under way.', options, stop, both);
  if (answer === stop) running.cancel();
  return answer !== undefined;
}

const isolate = (services: Services, request: ChosenRequest) =>
  showRun(services, request, (onReport, run) =>
    services.tasks.run(`Isolating ${nameOf(request.source)}`, 'isolate', withSettings(request), onReport, { run }),
  );

async function isolateProject(services: Services, clicked: unknown): Promise<void> {
  const request = await chooseProject(services, clicked);
  const family = request?.compiler === 'gcc' ? 'gcc' : 'llvm';
  if (!request || !(await vscode.commands.executeCommand('faultline.ensureToolchain', family))) return;
  if (!(await mayStart(services))) return;
  // Its flags come from the project's build, and are not the user's word.
  await showRun(services, undefined, (onReport, run) =>
    services.tasks.run(
      `Isolating ${basename(request.directory)}`,
      'project',
      { ...runOptions(), ...request },
      onReport,
      { run },
    ),
  );
}

async function showRun(
  services: Services,
  request: IsolateRequest | undefined,
  perform: (onReport: (partial: Report) => void, run: string) => Promise<Report>,
): Promise<void> {
  const { active } = services;
  const id = (active.awaited = newRunId());
  const show = presenter(services, id, request);
  const showNewest = newestOnly((report: Report, status: RunStatus) =>
    show(report, status).then(windowCaughtUp, (error) => showError(error, services.log)),
  );
  let shown = Promise.resolve();
  try {
    const report = await perform((partial) => (shown = showNewest(partial, 'running')), id);
    await services.remember({ id, report, request }).catch((error) => {
      offer('warning', `The report could not be added to the history: ${messageOf(error)}`, {
        'Save It Elsewhere': command('faultline.saveReport'),
      });
    });
    shown = showNewest(report, 'finished');
  } finally {
    await shown;
    if (active.current?.status === 'running') active.update(id, { status: 'stopped' });
  }
}

/** Shows one run's reports as they come, and follows the best line until the user starts to look around. */
function presenter(services: Services, id: string, request: IsolateRequest | undefined) {
  const { active } = services;
  let roots: SourceRoot[] | undefined;
  let hasOpened = false;
  let opened: { editor: vscode.TextEditor; line: number } | undefined;
  const untouched = () =>
    !opened ||
    (vscode.window.visibleTextEditors.includes(opened.editor) && opened.editor.selection.active.line === opened.line);

  return async (report: Report, status: RunStatus): Promise<void> => {
    roots ??= await ownRoots(report);
    const first = !hasOpened && active.awaited === id;
    hasOpened ||= first;
    if (!first && active.current?.id !== id) {
      if (status !== 'finished') return;
      const open = command('faultline.openRun', id);
      return offer('info', `${report.reproducer.name} is isolated.`, { 'Show Report': open });
    }
    active.show({ id, report, status, roots, request });
    if (first) await vscode.commands.executeCommand('faultline.showTimeline', { preserveFocus: true });

    const [best] = active.ranking.spans;
    if (!best || !active.root || (opened && status !== 'finished') || !untouched()) return;
    if (!(await active.root.locate(best.path))) return;
    const editor = await reveal(services, best);
    opened = { editor, line: editor.selection.active.line };
  };
}
