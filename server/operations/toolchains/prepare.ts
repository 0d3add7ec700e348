// Has the right builder prepare a toolchain.
import { rmdir } from 'node:fs/promises';
import { wordsOf } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Host, PrepareRequest, ToolchainInfo } from '../../base/protocol/operations';
import { builders } from '../../components';
import { clearAfterMove, problemOfMove, removeDamaged } from '../../toolchain/damage';
import { writeDefault } from '../../toolchain/store';
import { changeToolchain, contextOf } from './building';
import { infoOf } from './catalogue';
import { withOrigin } from './origin';
import { ensureSandbox } from './sandbox-packages';

/** Builds or extends an instrumented compiler, and makes it the default of its family. */
export async function prepare(given: PrepareRequest, host: Host): Promise<ToolchainInfo> {
  const request = withOrigin(given);
  if (request.build && !request.source) throw errorOf('build-needs-source');
  if (request.install) checkInstallRequest(request);
  for (const builder of builders) {
    const id = builder.claim(request);
    if (!id) continue;
    await ensureSandbox(request.yes, host);
    const context = contextOf({ id, family: request.gcc ? 'gcc' : 'llvm' }, host, request.jobs);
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
  throw errorOf('no-builder');
}

function checkInstallRequest({ source, build, gcc }: PrepareRequest): void {
  if (gcc) throw errorOf('install-with-gcc');
  if (!source) throw errorOf('install-needs-source');
  if (build) throw errorOf('install-with-build');
}
