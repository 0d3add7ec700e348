// Draws the panel's title, actions, warnings and progress.
import type { Progress } from '../server/base/protocol/operations';
import type { PanelAction, PanelReport } from '../server/base/protocol/panel';
import { evidenceSentence } from '../server/base/text/report-text';
import { send } from './editor';
import { button, element, link, section, type Box } from './toolkit';

const kinds = { crash: 'Crash', miscompilation: 'Miscompilation', hang: 'Hang' };

const missing = {
  toolchain: ['This compiler is not instrumented, so no lines are ranked.', 'Set Up Toolchain', 'prepare'],
  source: ['No checkout here holds the sources that this report ranks.', 'Choose Checkout', 'chooseSourceRoot'],
} as const;

const act = (action: PanelAction) => () => send({ type: 'action', action });

function showNotice(box: Box, [text, label, action]: readonly [string, string, PanelAction]): void {
  const notice = element(box, 'div', 'notice');
  element(notice, 'span', undefined, text);
  button(notice, label, act(action), 'primary');
}

/** The verdict, the command, and how far the run is. */
export class Header {
  private readonly title;
  private readonly actions;
  private readonly warnings;
  private readonly notice;
  private readonly uninstrumented;
  private readonly hiddenHeat;
  private readonly command: Box;
  private readonly status: Box;
  private readonly bar: Box;
  private running = false;

  constructor(parent: Box) {
    const top = element(parent, 'div', 'top');
    const heading = element(top, 'h1');
    this.actions = section<PanelReport['status']>(element(top, 'div', 'actions'), (box, status) => {
      if (status === 'running') return void button(box, 'Cancel', act('cancel'));
      button(box, 'Reduce', act('reduce'));
      button(box, 'Export…', act('export'));
      button(box, 'Check My Fix…', act('checkFix'));
    });
    this.title = section<[string, string, string | undefined]>(
      element(parent, 'div'),
      (box, [verdict, summary, evidence]) => {
        heading.text(verdict);
        if (evidence) element(box, 'p', 'evidence', evidence);
        if (summary) element(box, 'p', 'summary', summary).attr('tabindex', 0);
      },
    );
    this.warnings = section<string[]>(element(parent, 'div'), (box, warnings) => {
      for (const warning of warnings) element(box, 'p', 'notice warning', `⚠ ${warning}`).attr('role', 'alert');
    });
    this.command = element(parent, 'p', 'command');
    this.status = element(parent, 'p', 'status muted').attr('role', 'status');
    this.bar = element(parent, 'progress').attr('aria-label', 'Progress of this stage');
    this.notice = section<PanelReport['missing']>(element(parent, 'div'), (box, what) => {
      if (what) showNotice(box, missing[what]);
    });
    this.uninstrumented = section<string | undefined>(element(parent, 'div'), (box, names) => {
      if (!names) return;
      showNotice(box, [`The fault may lie in code that gets no heat: ${names}.`, 'Instrument It', 'addMissingCode']);
    });
    this.hiddenHeat = section<{ off?: boolean; step?: string }>(element(parent, 'div'), (box, { off, step }) => {
      if (!off && step === undefined) return;
      const notice = element(box, 'div', 'notice');
      element(notice, 'span', undefined, off ? 'Heat is off.' : `Only the code that ${step} runs has heat.`);
      link(notice, off ? 'Show Heat' : 'Show All Heat', off ? act('toggleHeat') : () => send({ type: 'limitHeat' }));
    });
  }

  show(report: PanelReport): void {
    const { guilty } = report;
    const verdict = `${kinds[report.failure.kind]}${guilty.length > 0 ? ` in ${guilty.join(', ')}` : ''}`;
    // An assertion's text is worth its room. For wrong code, the story and the outputs say more than the summary.
    const told =
      report.story && report.failure.kind === 'miscompilation' && report.story.changes.some((it) => it.wrong);
    this.title([verdict, told ? '' : report.failure.summary, evidenceSentence(report.failure)]);
    this.command.text(`${report.command} ${report.name}`).attr('title', `${report.command} ${report.name}`);
    this.hiddenHeat({ off: report.heatOff, step: report.steps.find(({ id }) => id === report.heatStep)?.name });
    this.warnings(report.warnings);
    this.actions(report.status);
    this.notice(report.missing);
    this.uninstrumented(report.uninstrumented?.join(', '));

    const wasRunning = this.running;
    this.running = report.status === 'running';
    this.bar.attr('hidden', this.running ? null : '');
    const effort = `${report.stats.compilerRuns} compiler runs in ${report.stats.seconds.toFixed(1)} s · ${report.toolchain}`;
    if (!this.running)
      this.status.text(report.status === 'stopped' ? `Stopped early, so this is not final · ${effort}` : effort);
    else if (!wasRunning) this.status.text('Searching…');
    this.status.attr('data-status', report.status);
  }

  showProgress({ stage, fraction }: Progress): void {
    if (!this.running) return;
    // Screen readers announce every change of this text, so it holds the stage and no counter.
    if (this.status.text() !== `${stage}…`) this.status.text(`${stage}…`);
    this.bar.attr('value', fraction ?? null);
  }
}
