// Reproduces a failure, and notices when the user's own edit to the compiler is why nothing fails.
import { reproduce } from '../analysis/reproduce';
import type { Reproduction } from '../analysis/reproduce/attempt';
import type { Session } from '../analysis/session';
import { diagnostic, isCode } from '../base/diagnostics';
import { errorOf, FaultlineError, unless } from '../base/diagnostics/errors';
import { compilerNamed } from '../components';
import type { Reproducer } from '../input/types';
import { contextOf, withBaseline } from './toolchains/building';
import { isPrepared } from './toolchains/catalogue';
import { lookUp, toolchainOf } from './toolchains/resolve';

export async function reproduceOrBlameEdit(candidates: Reproducer[], session: Session): Promise<Reproduction> {
  const { toolchain: id, baseline: usesBaseline } = session.options;
  try {
    const found = await reproduce(candidates, session);
    return usesBaseline ? { ...found, diagnostics: [diagnostic('baseline-tools'), ...found.diagnostics] } : found;
  } catch (error) {
    const showsNoFailure = error instanceof FaultlineError && ['not-reproduced', 'cannot-judge'].includes(error.kind);
    // Stale tools may have an edit that the source has not, or lack one that it has.
    if (usesBaseline || !showsNoFailure || isCode(error.diagnostic, 'tools-are-stale')) throw error;
    const entry = await lookUp({ id, family: compilerNamed(candidates[0]!.compiler).family }, session.host);
    const built = isPrepared(entry)
      ? await unless(['setup'], withBaseline(entry, contextOf(entry, session.host)))
      : undefined;
    const baseline = built && toolchainOf(built).baseline;
    const before =
      baseline && (await unless(['not-reproduced', 'cannot-judge'], reproduce(candidates, session, baseline)));
    if (!before) throw error;
    throw errorOf('gone-with-edit', { toolchain: entry.id, summary: before.judge.failure.summary }).offering(
      'use-baseline',
    );
  }
}
