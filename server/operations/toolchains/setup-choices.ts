// Lists the ways to prepare a toolchain on this machine.
import { findProgram } from '../../base/process/find-program';
import type { SetupChoice } from '../../base/protocol/results';
import { families } from '../../components';

/** The workspace's own checkouts come first, since their code is what the user will edit. */
export async function setupChoices(folders: string[]): Promise<SetupChoice[]> {
  const own = await Promise.all(Object.values(families).map((family) => family.checkoutChoices(folders)));
  const others = Object.values(families).flatMap(({ otherChoices }) => otherChoices);
  // The choices that ask for no checkout take Debian's.
  return [...own.flat(), ...others.filter(({ asks }) => asks === 'folders' || findProgram('apt-get'))];
}
