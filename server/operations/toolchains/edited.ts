import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host } from '../../base/protocol/operations';
import type { Manifest } from '../../toolchain/builder';
import { isPrepared } from './catalogue';
import { lookUp, type ToolchainQuery } from './resolve';

/** A toolchain whose sources the user can have edited. */
export async function editableToolchain(query: ToolchainQuery, host: Host): Promise<Manifest> {
  const entry = await lookUp(query, host);
  if (isPrepared(entry)) return entry;
  const problem = `${entry.id} is a compiler of the system, with no sources to rebuild.`;
  throw new FaultlineError('setup', `${problem} Run faultline prepare, and then edit its source.`, 'prepare');
}
