// Draws the panel's title, actions, warnings and progress.
import type { Progress } from '../server/base/protocol/operations';
import type { NextStep, PanelAction, PanelReport } from '../server/base/protocol/panel';
import { evidenceSentence } from '../server/base/text/report-text';
import { send } from './editor';
import { button, element, link, section, type Box } from './toolkit';

const kinds = { crash: 'Crash', miscompilation: 'Miscompilation', hang: 'Hang' };

const missing = {
  toolchain: ['This compiler is not instrumented, so no lines are ranked.', 'Set Up Toolchain', 'prepare'],
  source: ['No checkout here holds the sources that this report ranks.', 'Choose Checkout', 'chooseSourceRoot'],
} as const;

const nextSteps: Record<NextStep, string> = {
  cancel: 'Cancel',
  pickSuspect: 'Read the Suspects',
  reduce: 'Reduce',
  checkFix: 'Check My Fix…',
  writeRegressionTest: 'Write the Test',
  describeFix: 'Describe the Fix',
};

const act = (action: PanelAction) => () => send({ type: 'action', action });

function showNotice(box: Box, [text, label, action]: readonly [string, string, PanelAction]): void {
  const notice = element(box, 'div', 'notice');
  element(notice, 'span', undefined, text);
  button(notice, label, act(action), 'primary');
}

/** The verdict, the next step and how far the run is. What can wait goes into `foot`. */
export function addHeader(parent: Box, foot: Box) {
  let running = false;

  const top = element(parent, 'div', 'top');
  const heading = element(top, 'h1');
  const showNext = section<NextStep>(element(top, 'div', 'actions next'), (box, next) => {
    button(box, nextSteps[next], act(next), next === 'cancel' ? 'secondary' : 'primary');
  });
  const sentence = element(parent, 'p', 'sentence');
  const evidence = element(parent, 'p', 'evidence-sentence');
  const showCheck = section<PanelReport['check']>(element(parent, 'div'), (box, check) => {
    if (check)
      element(
        box,
        'p',
        'notice check',
        check.isOutdated ? 'The source has changed since the last check.' : check.summary,
      );
  });
  const command = element(foot, 'p', 'command');
  const showOthers = section<NextStep>(element(foot, 'div', 'actions'), (box, next) => {
    const others = { reduce: nextSteps.reduce, checkFix: nextSteps.checkFix, export: 'Export…' };
    for (const [action, label] of Object.entries(next === 'cancel' ? {} : others))
      if (action !== next) link(box, label, act(action as PanelAction));
  });
  const showWarnings = section<string[]>(element(parent, 'div'), (box, warnings) => {
    for (const warning of warnings) element(box, 'p', 'notice warning', `⚠ ${warning}`).attr('role', 'alert');
  });
  const statusLine = element(parent, 'p', 'status muted').attr('role', 'status');
  const bar = element(parent, 'progress').attr('aria-label', 'Progress of this stage');
  const showMissing = section<PanelReport['missing']>(element(parent, 'div'), (box, what) => {
    if (what) showNotice(box, missing[what]);
  });
  const showUninstrumented = section<string | undefined>(element(parent, 'div'), (box, names) => {
    if (!names) return;
    showNotice(box, [`The fault may lie in code that gets no heat: ${names}.`, 'Instrument It', 'addMissingCode']);
  });
  const showHiddenHeat = section<{ off?: boolean; step?: string }>(element(parent, 'div'), (box, { off, step }) => {
    if (!off && step === undefined) return;
    const notice = element(box, 'div', 'notice');
    element(notice, 'span', undefined, off ? 'Heat is off.' : `Only the code that ${step} runs has heat.`);
    link(notice, off ? 'Show Heat' : 'Show All Heat', off ? act('toggleHeat') : () => send({ type: 'limitHeat' }));
  });

  function show(report: PanelReport): void {
    const { guilty } = report;
    const verdict = `${kinds[report.failure.kind]}${guilty.length > 0 ? ` in ${guilty.join(', ')}` : ''}`;
    heading.text(verdict);
    const told = report.story?.sentence ?? report.failure.summary;
    sentence.text(told).attr('title', told);
    evidence.text(evidenceSentence(report.failure) ?? '');
    command.text(`${report.command} ${report.name}`).attr('title', `${report.command} ${report.name}`);
    showHiddenHeat({ off: report.heatOff, step: report.steps.find(({ id }) => id === report.heatStep)?.name });
    showWarnings(report.warnings);
    showNext(report.next);
    showOthers(report.next);
    showCheck(report.check);
    showMissing(report.missing);
    showUninstrumented(report.uninstrumented?.join(', '));

    const wasRunning = running;
    running = report.status === 'running';
    bar.attr('hidden', running ? null : '');
    const effort = `${report.stats.compilerRuns} compiler runs in ${report.stats.seconds.toFixed(1)} s · ${report.toolchain}`;
    if (!running)
      statusLine.text(report.status === 'stopped' ? `Stopped early, so this is not final · ${effort}` : effort);
    else if (!wasRunning) statusLine.text('Searching…');
    statusLine.attr('data-status', report.status);
  }

  function showProgress({ stage, fraction }: Progress): void {
    if (!running) return;
    // Screen readers announce every change of this text, so it holds the stage and no counter.
    if (statusLine.text() !== `${stage}…`) statusLine.text(`${stage}…`);
    bar.attr('value', fraction ?? null);
  }

  return { show, showProgress };
}
