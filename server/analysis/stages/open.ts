import { compilerNamed } from '../../components';
import type { Chain } from './types';
import type { Reproducer } from '../../input/types';
import type { Session } from '../session';
import type { Toolchain } from '../../toolchain/types';
import { withHeadersOnDisk } from './headers';
import { confineSources } from './includes';

/** The stages that compile a reproducer with these flags. */
export async function openChain(
  reproducer: Reproducer,
  args: string[],
  toolchain: Toolchain,
  session: Session,
): Promise<Chain> {
  const laidOut = withHeadersOnDisk(reproducer, args, session);
  confineSources(laidOut.reproducer, laidOut.args, session);
  return compilerNamed(reproducer.compiler).open(laidOut.reproducer, laidOut.args, toolchain, session);
}
