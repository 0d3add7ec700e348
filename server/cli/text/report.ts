import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLines } from '../../protocol/command-lines';
import type { RankedSpan, Report } from '../../protocol/report';
import { joinWords } from '../../protocol/shell-words';
import { counted, indent, section, table } from '../terminal';

const shown = { files: 5, functions: 5, spans: 5, linesOfSpan: 5, linesOfOutput: 12 };

/** A report for a person at a terminal. */
export function reportText(report: Report): string {
  const { steps, files, functions, spans, stats, warnings = [] } = report;
  const causal = steps.filter((step) => step.causal || step.role === 'guilty');
  const score = ({ score }: { score: number }) => score.toPrecision(3);
  return [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...failureText(report),
    ...section(
      `Causal passes (${causal.length} of ${steps.length})`,
      table(causal.map((step) => [`#${step.id}`, step.role, [...step.nesting, step.text].join(' > ')])),
    ),
    ...section('Files', table(files.slice(0, shown.files).map((file) => [score(file), file.path]))),
    ...section(
      'Functions',
      table(
        functions.slice(0, shown.functions).map((entry) => [score(entry), entry.name, `${entry.path}:${entry.line}`]),
      ),
    ),
    ...section(
      report.toolchain.sourceRoot ? `Hottest lines (under ${report.toolchain.sourceRoot})` : 'Hottest lines',
      spans.slice(0, shown.spans).map((span) => {
        const details = [...sourceLines(report, span), ...span.reasons.map((reason) => `- ${reason}`)];
        return [
          `${score(span)}  ${span.path}:${span.line}${span.endLine > span.line ? `-${span.endLine}` : ''}  ${span.function}`,
          ...details.map((line) => indent(line, 4)),
        ].join('\n');
      }),
    ),
    ...section(
      'Notes',
      report.notes.filter((note) => !warnings.includes(note)).map((note) => `- ${note}`),
    ),
    `${counted(stats.compilerRuns, 'compiler run')} in ${stats.seconds.toFixed(1)} s.`,
  ].join('\n\n');
}

function failureText(report: Report): string[] {
  const { failure, command, reproducer, toolchain, case: stored } = report;
  const isOneCommand = !stored?.laterStages?.length && !stored?.otherSources?.length;
  const excerpt = (text = '') => {
    const lines = text
      .trimEnd()
      .split('\n')
      .map((line) => line.slice(0, 200));
    return text.trim()
      ? [...lines.slice(0, shown.linesOfOutput), ...(lines.length > shown.linesOfOutput ? ['…'] : [])]
      : [];
  };
  return [
    ...section(
      `${failure.kind[0]!.toUpperCase()}${failure.kind.slice(1)}: ${failure.summary}`,
      table([
        ['Command', isOneCommand ? joinWords([command.compiler, ...command.args]) : commandLines(report).join('; ')],
        ['From', `${reproducer.name}, ${reproducer.origin}`],
        ['Toolchain', `${toolchain.id} (${toolchain.version})`],
      ]),
    ),
    ...section('Expected', excerpt(failure.expected)),
    ...section('Actual', excerpt(failure.actual)),
    ...section('Counterexample', excerpt(failure.counterexample)),
  ];
}

/** Nothing is shown from a file that has changed since the compiler was built, as its lines may have moved. */
function sourceLines({ toolchain, sourceHashes }: Report, { path, line, endLine }: RankedSpan): string[] {
  let content: Buffer;
  try {
    if (!toolchain.sourceRoot) return [];
    content = readFileSync(join(toolchain.sourceRoot, path));
  } catch {
    return [];
  }
  const hash = sourceHashes[path];
  if (hash && hash !== createHash('sha256').update(content).digest('hex'))
    return ['(edited since the compiler was built)'];
  const lines = content
    .toString()
    .split('\n')
    .slice(line - 1, Math.min(endLine, line + shown.linesOfSpan - 1));
  const margin = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  return lines.flatMap((text, offset) => (text.trim() ? `${line + offset} | ${text.slice(margin, margin + 160)}` : []));
}
