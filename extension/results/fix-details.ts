import { fixSections } from '../../server/base/text/fix-sections';
import type { FixResult } from '../../server/base/protocol/operations';

/** The whole result of a check as plain text, with the patch last. */
export function fixDetails(result: FixResult): string {
  const sections = fixSections(result, false).map(
    ({ title, lines }) => `${title}\n${lines.join('\n').replace(/^/gm, '  ')}`,
  );
  const text = [result.summary, ...sections].join('\n\n').replace('with --assertion-was-wrong', 'when the check asks');
  return `${text}\n\n${result.patch}`;
}
