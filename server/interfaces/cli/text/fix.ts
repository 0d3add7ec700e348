import { fixSections } from '../../../base/text/fix-sections';
import type { FixResult } from '../../../base/protocol/operations';
import { section } from '../terminal';

export function fixText(result: FixResult): string {
  const sections = fixSections(result, true).flatMap(({ title, lines }) => section(title, lines));
  return [result.summary, ...sections].join('\n\n');
}
