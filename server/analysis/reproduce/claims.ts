// Compares a failure with the one that the report's text describes.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { isUserDefined } from '../../input/case/judging';
import type { Claim } from '../../input/types';
import type { Diagnosis } from '../judges/judge';
import type { Session } from '../session';
import type { Reproduction } from './attempt';

const failures = { crash: 'a crash', hang: 'a hang', miscompilation: 'wrong code' };
const describe = ({ kind, quote }: Claim) => (quote ? `a crash (${quote.slice(0, 200)})` : failures[kind]);
const squeezed = (text: string) => text.replace(/\s+/g, '');

/** Whether a failure is the one that the text reports, as far as the text tells. */
export function isClaimed({ reproducer: { claim }, judge, compiled }: Reproduction): boolean {
  if (!claim || judge.isUsersOwn) return true;
  if (claim.kind !== judge.failure.kind) return false;
  const output = squeezed(compiled.process.stderr);
  if (claim.quote?.startsWith('Broken ')) return judge.crash?.cause === 'invalid-ir';
  // Between versions, an assertion often keeps only its message or only its condition. A node's number never lasts.
  const parts = claim.quote?.split(/ && (?=")|\b(?:t\d+|0x\w+)\b.*/).filter((part) => part.length > 3);
  if (parts?.length) return parts.some((part) => output.includes(squeezed(part)));
  return !claim.pass || output.includes(squeezed(claim.pass));
}

/** For a failure that is taken although it is not the one reported. */
export function differenceFromClaim({ reproducer: { claim }, judge }: Reproduction): Diagnostic {
  const reported = claim!.pass && !claim!.quote ? `a crash in ${claim!.pass}` : describe(claim!);
  return diagnostic('another-failure', { reported, summary: judge.failure.summary });
}

/** The verdict on a compile that succeeds, where the text reports that it does not. Its output does not matter then. */
export function unmetClaim(claim: Claim | undefined, { judging }: Session): Diagnosis | undefined {
  if (!claim || claim.kind === 'miscompilation' || isUserDefined(judging)) return undefined;
  return { correct: `the text reports ${describe(claim)}, and the compile succeeds` };
}
