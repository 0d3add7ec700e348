// Writes the sections that `isolate --details` adds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report, ReportSpan } from '../../../base/protocol/report';
import { sha256 } from '../../../base/storage/cache';
import { attempt } from '../../../base/storage/files';
import { indent, section } from '../../../base/text/phrases';
import { table } from '../terminal';

const shown = { files: 5, spans: 5, linesOfSpan: 6, linesOfOutput: 60, changes: 40 };

export const scoreText = ({ score }: { score: number }) => score.toPrecision(3);

/** What does not fit on one screen. */
export function detailSections(report: Report): string[] {
  const { failure, files, spans, explanation } = report;
  const changes = (explanation?.changes ?? []).slice(0, shown.changes).map(({ kind, text, origin: [place] }) => {
    return [kind, text, place ? `${place.function}  ${place.path}:${place.line}` : ''];
  });
  const transforms = (explanation?.transforms ?? []).map((it) => [
    it.function,
    `${it.path}:${it.line}`,
    it.after === undefined ? 'does not return' : '',
  ]);
  return [
    ...section('Expected', excerpt(failure.expected)),
    ...section('Actual', excerpt(failure.actual)),
    ...section('Counterexample', excerpt(failure.counterexample)),
    ...section('Changes', table(changes)),
    ...section('Transforms inside the vectoriser', table(transforms)),
    ...section('Files', table(files.slice(0, shown.files).map((file) => [scoreText(file), file.path]))),
    ...section(
      'Hottest lines',
      spans.slice(0, shown.spans).map((span) => {
        const details = [...sourceLines(report, span), ...span.reasons.map((reason) => `- ${reason}`)];
        const title = `${scoreText(span)}  ${span.path}:${span.decidingLine}  ${span.function}`;
        return [title, ...details.map((line) => indent(line, 4))].join('\n');
      }),
    ),
  ];
}

function excerpt(text = ''): string[] {
  const lines = text.trim() ? text.trimEnd().split('\n') : [];
  const kept = lines.slice(0, shown.linesOfOutput).map((line) => line.slice(0, 200));
  return lines.length > kept.length ? [...kept, '…'] : kept;
}

/** Nothing is shown from a file that has changed since the compiler was built, as its lines may have moved. */
function sourceLines({ toolchain, sourceHashes }: Report, { path, heatLines }: ReportSpan): string[] {
  const { sourceRoot } = toolchain;
  const content = sourceRoot && attempt(() => readFileSync(join(sourceRoot, path)));
  if (!content) return [];
  const hash = sourceHashes[path];
  if (hash && hash !== sha256(content)) return ['(edited since the compiler was built)'];
  const all = content.toString().split('\n');
  const lines = heatLines.slice(0, shown.linesOfSpan).filter((number) => all[number - 1]?.trim());
  const margin = Math.min(...lines.map((number) => all[number - 1]!.search(/\S/)));
  return lines.map((number) => `${number} | ${all[number - 1]!.slice(margin, margin + 160)}`);
}
