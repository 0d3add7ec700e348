// Installs what the sandbox needs, as a part of `prepare`.
import { messageOf, unless } from '../../base/diagnostics/errors';
import { findProgram } from '../../base/process/find-program';
import { Runner } from '../../base/process/runner';
import { findMechanism, sandboxPackages } from '../../base/process/sandbox/mechanism';
import type { Host } from '../../base/protocol/operations';
import { ensurePackages } from '../../toolchain/debian/packages';

/** Throws where no sandbox works even then, so that this is known before a long build. */
export async function ensureSandbox(yes: boolean | undefined, host: Host): Promise<void> {
  if (host.noSandbox) return;
  const works = await unless(['setup'], findMechanism());
  const packages = [
    ...(findProgram('bwrap') ? [] : sandboxPackages.namespaces),
    ...(works ? [] : sandboxPackages.programs),
  ];
  if (packages.length > 0 && findProgram('apt-get')) {
    // Landlock may do without them. If it does not, the error below names the cause.
    await ensurePackages(packages, { purpose: 'The sandbox', yes }, { host, runner: new Runner(host.signal) }).catch(
      (error: unknown) => host.log(messageOf(error)),
    );
  }
  await findMechanism();
}
