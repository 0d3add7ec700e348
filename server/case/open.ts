import { compilerNamed } from '../compilers';
import type { Chain } from '../compilers/types';
import type { Reproducer } from '../reproducer/types';
import type { Session } from '../session';
import type { Toolchain } from '../toolchain/types';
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
