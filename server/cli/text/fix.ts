import { fixSections } from '../../protocol/fix-sections';
import type { FixResult } from '../../protocol/operations';
import { section } from '../terminal';

export function fixText(result: FixResult): string {
  const sections = fixSections(result, true).flatMap(({ title, lines }) => section(title, lines));
  return [result.summary, ...sections].join('\n\n');
}
