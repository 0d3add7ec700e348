// Writes a report for the terminal.
import { upperFirst } from 'lodash-es';
import type { Failure, Report } from '../../../base/protocol/report';
import { commandLines } from '../../../base/text/command-lines';
import { branchLine, wrongChangeLines } from '../../../base/text/explanation-text';
import { counted, indent, section, shorten } from '../../../base/text/phrases';
import {
  causalSteps,
  commandLine,
  confidenceSentence,
  evidenceSentence,
  reportNotes,
  stepNumber,
  suspectsOf,
} from '../../../base/text/report-text';
import { joinWords } from '../../../base/text/shell-words';
import type { SavedStep } from '../saved-step';
import { table } from '../terminal';
import { detailSections, scoreText } from './details';

const shown = { steps: 6, changes: 2, linesOfValues: 6, command: 240, frames: 12 };

/** What is known before the ranking: the story, the failure and the passes. */
export function storyText(report: Report, details = false): string {
  const { failure, command, reproducer, toolchain, explanation, case: stored } = report;
  const isOneCommand = !stored.laterStages?.length && !stored.otherSources?.length;
  const story = explanation && [
    explanation.story,
    ...wrongChangeLines(explanation, details ? 3 : shown.changes).map((line) => indent(line)),
  ];
  return [
    ...[evidenceSentence(failure) ?? []].flat(),
    ...report.warnings.map((warning) => `Warning: ${warning}`),
    ...(story ? [story.join('\n')] : []),
    ...section(`${upperFirst(failure.kind)}: ${failure.summary}`, [
      ...table([
        ['Command', isOneCommand ? commandLine(command) : commandLines(report).join('; ')],
        ['From', `${reproducer.name}, ${reproducer.origin}, with ${toolchain.id} (${toolchain.version})`],
        ...(details ? [] : firstDifference(failure)),
      ]),
      ...(details || explanation?.values ? [] : valuesOf(failure.counterexample)),
    ]),
    ...passesText(report, details),
  ].join('\n\n');
}

/** The rest of the screen. */
export function suspectsText(
  report: Report,
  { details = false, saved }: { details?: boolean; saved?: SavedStep } = {},
) {
  const { functions, stats, toolchain, explanation } = report;
  const rows = suspectsOf(report).map(({ name, path, line }, at) => [
    scoreText(functions[at]!),
    name,
    `${path}:${line}`,
  ]);
  const stack = report.failure.stack
    .slice(0, details ? Infinity : shown.frames)
    .map((frame) => [shorten(frame.function, 90), frame.path ? `${frame.path}:${frame.line}` : '']);
  const notes = reportNotes(report, 'terminal').notes.map((note) => `- ${note}`);
  const chances = confidenceSentence(report);
  const more = details ? '' : ' --details shows every change, the files and the hottest lines.';
  return [
    ...section(toolchain.sourceRoot ? `Functions (under ${toolchain.sourceRoot})` : 'Functions', [
      ...table(rows),
      ...(chances ? [chances] : []),
    ]),
    ...section('Stack', functions.length > 0 ? [] : table(stack)),
    ...section('Decisive branches', explanation?.branches?.map(branchLine) ?? []),
    ...(details ? detailSections(report) : []),
    ...section('Notes', notes),
    [
      ...savedText(saved),
      `${counted(stats.compilerRuns, 'compiler run')} in ${stats.seconds.toFixed(1)} s.${more}`,
    ].join('\n'),
  ].join('\n\n');
}

function passesText(report: Report, details: boolean): string[] {
  const causal = causalSteps(report);
  const row = (step: Report['steps'][number]) => [
    `#${stepNumber(report, step.id)}`,
    step.role,
    [...step.nesting, details ? step.text : step.text.replace(/<.{40,}>$/, '<…>')].join(' > '),
  ];
  const isShort = details || causal.length <= shown.steps;
  const others = causal.filter(({ role }) => role !== 'guilty').map(({ name }) => name);
  const rows = isShort
    ? causal.map(row)
    : [['', 'preparing', others.join(', ')], ...causal.filter(({ role }) => role === 'guilty').map(row)];
  return section(`Causal passes (${causal.length} of ${report.steps.length})`, table(rows));
}

function firstDifference({ expected, actual }: Failure): string[][] {
  if (expected === undefined || actual === undefined) return [];
  const sides = [expected, actual].map((text) => text.trimEnd().split('\n'));
  const longer = sides[0]!.length > sides[1]!.length ? sides[0]! : sides[1]!;
  const differing = longer.findIndex((_, index) => sides[0]![index] !== sides[1]![index]);
  const at = Math.max(0, differing);
  const where = longer.length > 1 ? `   (line ${at + 1})` : '';
  return ['Expected', 'Actual'].map((title, side) => [title, (sides[side]![at]?.slice(0, 100) ?? '(nothing)') + where]);
}

/** Alive2 prints both functions first, then its inputs under `Example:`, and last the two results. */
function valuesOf(counterexample = ''): string[] {
  const inputs = /^(?:Example|.* is called with):\n((?:.+\n)*)/m.exec(counterexample)?.[1]?.trimEnd().split('\n') ?? [];
  const results = counterexample.match(/^((Source|Target) value|The (IR|machine code) gives): .*/gm) ?? [];
  return [...inputs.slice(0, shown.linesOfValues - results.length), ...results]
    .filter(Boolean)
    .map((line) => line.slice(0, 120));
}

function savedText(saved: SavedStep | undefined): string[] {
  if (!saved) return [];
  const { folder, names, command } = saved;
  const replay = command && (command.length <= shown.command ? command : joinWords(['sh', `${folder}/replay.sh`]));
  const alone = names.find((name) => name.startsWith('reproducer.'));
  return [
    ...(alone ? [`${folder}/${alone} fails on its own, and is ready for an issue.`] : []),
    `Saved ${names[0]} and ${names[1]} in ${folder}${replay ? `. To replay the step:\n  ${replay}` : ''}`,
  ];
}
