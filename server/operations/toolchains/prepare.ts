import { rmdir } from 'node:fs/promises';
import { diagnostic, wordsOf } from '../../base/diagnostics';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host, PrepareRequest, ToolchainInfo } from '../../base/protocol/operations';
import { builders } from '../../components/builders';
import { changeToolchain, contextOf } from './building';
import { infoOf } from './catalogue';
import { withOrigin } from './origin';
import { clearAfterMove, problemOfMove, removeDamaged } from '../../toolchain/damage';
import { ensureSandbox } from './sandbox-packages';
import { writeDefault } from '../../toolchain/store';

/** Builds or extends an instrumented compiler, and makes it the default of its family. */
export async function prepare(given: PrepareRequest, host: Host): Promise<ToolchainInfo> {
  const request = withOrigin(given);
  if (request.build && !request.source) {
    throw new FaultlineError('bad-input', '--build needs --source, the checkout that the build was made from.');
  }
  if (request.install) checkInstallRequest(request);
  for (const builder of builders) {
    const id = builder.claim(request);
    if (!id) continue;
    await ensureSandbox(request.yes, host);
    const context = contextOf(id, host, request.jobs);
    const manifest = await changeToolchain(context, async (previous) => {
      if (previous && problemOfMove(previous, context.directory)) await clearAfterMove(context.directory);
      else if (previous) await removeDamaged(previous);
      return builder.prepare(request, previous, context).catch(async (error: unknown) => {
        // This only succeeds while the folder is empty, so finished work stays for the next try.
        await rmdir(context.directory).catch(() => undefined);
        throw error;
      });
    });
    await writeDefault(manifest.family, id);
    manifest.notes.forEach((note) => host.log(wordsOf(note)));
    return infoOf(manifest, true);
  }
  throw new FaultlineError(
    'bad-input',
    'No kind of toolchain takes these options together. See faultline prepare --help.',
  );
}

/** Keeps what a toolchain was found unable to do, for its reports to say. */
export async function recordLosses(id: string, lost: string[], host: Host): Promise<void> {
  if (lost.length > 0) await changeToolchain(contextOf(id, host), async (manifest) => ({ ...manifest!, lost: lost.map((text) => diagnostic('stored-note', { text })) }));
}

function checkInstallRequest({ source, build, gcc }: PrepareRequest): void {
  const refuse = (message: string) => new FaultlineError('bad-input', message);
  if (gcc) throw refuse('--install is for LLVM. GCC is built as a whole, so leave it out.');
  if (!source) throw refuse('--install needs --source, a checkout of the release that is installed.');
  if (build) throw refuse('Give --build or --install, not both: each supplies the rest of LLVM.');
}
