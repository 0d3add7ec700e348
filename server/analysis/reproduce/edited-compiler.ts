import { compilerNamed } from '../../components';
import { FaultlineError, unless } from '../../base/diagnostics/errors';
import type { Reproducer } from '../../input/types';
import type { Session } from '../session';
import { isPrepared } from '../../operations/toolchains/catalogue';
import { lookUp, toolchainOf } from '../../operations/toolchains/resolve';
import type { Reproduction } from './attempt';
import { reproduce } from '.';

/** Like `reproduce`, but where the user's edit to the compiler is why nothing fails, the error says so. */
export async function reproduceOrBlameEdit(candidates: Reproducer[], session: Session): Promise<Reproduction> {
  const { toolchain: id, baseline: usesBaseline } = session.options;
  if (usesBaseline)
    session.notes.add('The tools are those from before your edit, and so are any lines of their source.');
  try {
    return await reproduce(candidates, session);
  } catch (error) {
    const showsNoFailure = error instanceof FaultlineError && ['not-reproduced', 'cannot-judge'].includes(error.kind);
    if (usesBaseline || !showsNoFailure) throw error;
    const entry = await lookUp({ id, family: compilerNamed(candidates[0]!.compiler).family }, session.host);
    const baseline = isPrepared(entry) ? toolchainOf(entry).baseline : undefined;
    const before =
      baseline && (await unless(['not-reproduced', 'cannot-judge'], reproduce(candidates, session, baseline)));
    if (!before) throw error;
    const cause = `The failure has gone with your edit to ${entry.id}. Before it: ${before.judge.failure.summary}`;
    throw new FaultlineError(
      'not-reproduced',
      `${cause}\nAdd --baseline to use the tools from before the edit.`,
      'use-baseline',
    );
  }
}
