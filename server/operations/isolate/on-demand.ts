// Instruments the libraries that a failure turns out to need.
import type { Reproduction } from '../../analysis/reproduce/attempt';
import type { FoundSteps } from '../../analysis/search/find-steps';
import { isMeasurable } from '../../analysis/stages/types';
import { isCode } from '../../base/diagnostics';
import { readManifest } from '../../toolchain/store';
import { addLibraries, contextOf } from '../toolchains/building';

/** Whether any was added: those of the guilty passes, and that of a failed assertion. The others can wait. */
export async function instrumentGuiltyCode({ toolchain, compiled, session }: Reproduction, { focus }: FoundSteps) {
  const { component, probe } = focus.stage;
  const manifest = (toolchain.onDemand || (component?.onDemandFolders && probe)) && readManifest(toolchain.id);
  const isStale = toolchain.notes.some((note) => isCode(note, 'stale-toolchain'));
  if (!manifest || isStale || !isMeasurable(focus.stage)) return false;
  const { code } = focus.stage.unmeasured?.(focus.guilty, compiled.process.stderr) ?? {};
  const wanted = code ? [...code.libraries, ...code.backend, ...(code.backend.length ? ['CodeGen'] : [])] : [];
  if (wanted.length === 0) return false;
  session.host.log(`Instrumenting ${wanted.join(', ')}.`);
  const { libraries } = await addLibraries(manifest, wanted, contextOf(manifest, session.host, session.options.jobs));
  return libraries.length > toolchain.libraries.length;
}
