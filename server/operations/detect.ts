// Lists the commands that an input names, without running any.
import { FaultlineError } from '../base/diagnostics/errors';
import type { Detection, ReproducerSource } from '../base/protocol/operations';
import { compilerNamed } from '../components';
import { compilersFor, readCandidates } from '../input';
import type { Reproducer } from '../input/types';

export async function detect(source: ReproducerSource): Promise<Detection> {
  try {
    const candidates = await readCandidates({ source });
    const commands = candidates.map(({ compiler, args, origin, laterStages = [] }) => ({
      compiler,
      args: args && [...args, ...laterStages.flatMap((stage) => ['|', stage.compiler, ...stage.args])],
      origin,
    }));
    return { commands, compilers: compilersReading(candidates) };
  } catch (error) {
    if (!(error instanceof FaultlineError) || error.remedy !== 'edit-command') throw error;
    // The input's own command is refused, but the user can still type one. Any flag makes the reader pass over it.
    const candidates = await readCandidates({ source, args: ['-O2'] });
    return { commands: [], compilers: compilersReading(candidates), problem: error.message };
  }
}

function compilersReading(candidates: Reproducer[]): Detection['compilers'] {
  const names = new Set(candidates.flatMap(({ language }) => compilersFor(language)));
  return [...names].map((name) => ({ name, family: compilerNamed(name).family }));
}
