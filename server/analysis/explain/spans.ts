// Fits ranked spans to the conditions and statements of the source.
import type { RankedSpan } from '../../base/protocol/report';
import type { SourceReader } from '../../toolchain/coverage/source-text';
import { linesOf } from '../ranking/types';
import { conditionAt, isTelling, statementAt } from './source';

/** The ranking knows blocks and no text. This widens its lines to whole conditions, and drops those that say nothing. */
export function placedInSource(span: RankedSpan, read: SourceReader): RankedSpan {
  const lines = span.decidingLine === undefined ? undefined : read(span.path);
  if (!lines) return span;
  const telling = (numbers: number[]) => numbers.filter((line) => isTelling(lines[line - 1]));

  const candidates = telling([span.decidingLine!, ...(span.heatLines ?? []), ...linesOf(span)]);
  const chosen = candidates[0] ?? span.decidingLine!;
  const condition = conditionAt(lines, chosen);
  const deciding = condition ?? statementAt(lines, chosen);
  const others = (span.heatLines ?? []).flatMap((line) => linesOf(conditionAt(lines, line) ?? { line, endLine: line }));
  // A statement can hold a whole lambda.
  const whole = condition || deciding.endLine - deciding.line < 6 ? linesOf(deciding) : [chosen];
  const heatLines = [...new Set(telling([...whole, ...others]))].sort((a, b) => a - b);
  return { ...span, decidingLine: whole[0], condition: condition?.text, heatLines };
}
