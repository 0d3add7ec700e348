import { rmdir } from 'node:fs/promises';
import { FaultlineError } from '../protocol/errors';
import type { Host, PrepareRequest, ToolchainInfo } from '../protocol/operations';
import { builders } from './builders';
import { changeToolchain, contextOf } from './building';
import { infoOf } from './catalogue';
import { withOrigin } from './origin';
import { writeDefault } from './store';

/** Builds or extends an instrumented compiler, and makes it the default of its family. */
export async function prepare(given: PrepareRequest, host: Host): Promise<ToolchainInfo> {
  const request = withOrigin(given);
  if (request.build && !request.source) {
    throw new FaultlineError('bad-input', '--build needs --source, the checkout that the build was made from.');
  }
  for (const builder of builders) {
    const id = builder.claim(request);
    if (!id) continue;
    const context = contextOf(id, host, request.jobs);
    const manifest = await changeToolchain(context, (previous) =>
      builder.prepare(request, previous, context).catch(async (error: unknown) => {
        // This only succeeds while the folder is empty, so finished work stays for the next try.
        await rmdir(context.directory).catch(() => undefined);
        throw error;
      }),
    );
    await writeDefault(manifest.family, id);
    manifest.notes.forEach((note) => host.log(note));
    return infoOf(manifest, true);
  }
  throw new FaultlineError(
    'bad-input',
    'No kind of toolchain takes these options together. See faultline prepare --help.',
  );
}
