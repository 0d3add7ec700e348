import { diagnostic } from '../../base/diagnostics';
import { openChain } from '../stages/open';
import { compilerNamed } from '../../components';
import { isRefusal, Refusal, refusal } from '../stages/refusal';
import { FaultlineError } from '../../base/diagnostics/errors';
import { joinWords } from '../../base/text/shell-words';
import type { Reproducer } from '../../input/types';
import type { Session } from '../session';
import { newerToolchains } from '../../operations/toolchains/catalogue';
import type { Toolchain } from '../../toolchain/types';
import { adapt, describeChanges, explainRefusal, isAboutSource, type Adapted } from './adapting';
import type { Attempt } from './attempt';
import { compilePatiently } from '../rule-out/slow';

const mostChanges = 24;

/**
 * Compiles a candidate with its flags, or else with each set that is worth a try. What the toolchain is too old for
 * is rewritten. Where that may have hidden the failure, or the source is refused, `doubts` gets the reason.
 */
export async function* attemptsOn(
  given: Reproducer,
  toolchain: Toolchain,
  session: Session,
  doubts: FaultlineError[],
): AsyncGenerator<Attempt> {
  let source: Adapted = { reproducer: given, args: [], changes: [] };
  let reader: Promise<string> | undefined;
  let refused: FaultlineError | undefined;
  let hasCompiled = false;

  for (const args of given.args ? [given.args] : await flagsToTry(given, toolchain, session)) {
    session.host.progress({ stage: 'Reproducing the failure', detail: joinWords([given.compiler, ...args]) });
    let state = { ...source, args };
    let result = await compile(state, toolchain, session);
    if (result instanceof Refusal) reader ??= otherReader(state, toolchain, session);
    while (result instanceof Refusal && state.changes.length < mostChanges) {
      const next = adapt(state, result);
      if (!next) break;
      result = await compile((state = next), toolchain, session);
    }
    const advice = (await reader) ?? '';
    if (result instanceof Refusal) {
      const error = explainRefusal(result, state, advice);
      refused ??= error;
      if (!isAboutSource(result, given)) continue;
      doubts.push(error);
      throw error;
    }
    hasCompiled = true;
    if (state.changes.every(({ inSource }) => inSource)) source = state;
    if (state.changes.length === 0) {
      yield result;
      continue;
    }
    const note = `${describeChanges(state, toolchain)}${advice}`;
    if (state.changes.some(({ exact }) => !exact)) {
      const message = `${note} No failure shows after that, which says nothing of ${given.name} as it is. Correct it, or choose a newer toolchain.`;
      doubts.push(new FaultlineError('bad-input', message, 'edit-command'));
    }
    yield { ...result, reproducer: { ...result.reproducer, notes: [...given.notes, diagnostic('stored-note', { text: note })] } };
  }
  if (refused && !hasCompiled) throw refused;
}

/** What the text names comes before the usual levels, and each is tried again with the flags that it mentions. */
async function flagsToTry(reproducer: Reproducer, toolchain: Toolchain, session: Session): Promise<string[][]> {
  const compiler = compilerNamed(reproducer.compiler);
  const { flags = [], triple } = reproducer.leads ?? {};
  const named = (await compiler.namedFlags?.(reproducer, toolchain, session)) ?? [];
  const extras = [[], ...flags.slice(0, 2)];
  const sets = [named, compiler.usualFlags(reproducer)].flatMap((bases) =>
    extras.flatMap((extra) => bases.map((base) => [...base, ...extra])),
  );
  const lacksTarget = (args: string[]) => triple && !args.some((arg) => /^--?m(triple|arch)\b/.test(arg));
  return sets.map((args) => (lacksTarget(args) ? [...args, `-mtriple=${triple}`] : args));
}

async function compile(
  { reproducer, args }: Adapted,
  toolchain: Toolchain,
  session: Session,
): Promise<Attempt | Refusal> {
  try {
    const chain = await openChain(reproducer, args, toolchain, session);
    const attempt = await compilePatiently({ reproducer, args, toolchain, chain }, session);
    const { compiled } = attempt;
    if (compiled.process.stopped === 'output') throw tooMuchOutput(attempt);
    if (isRefusal(compiled)) return refusal(reproducer.compiler, reproducer.name, compiled, session);
    return attempt;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function tooMuchOutput({ reproducer }: Attempt): FaultlineError {
  const cause = `Cannot judge ${reproducer.name}: ${reproducer.compiler} was stopped for printing more than 64 MiB.`;
  return new FaultlineError('cannot-judge', `${cause} Reduce the input, or drop the flags that print.`, 'edit-command');
}

/** A sentence on a newer toolchain that needs nothing rewritten, if there is one. */
async function otherReader(state: Adapted, toolchain: Toolchain, session: Session): Promise<string> {
  for (const other of await newerToolchains(toolchain, session.runner)) {
    if (!other.tools[state.reproducer.compiler]) continue;
    const notes = [...session.notes];
    const result = await compile(state, other, session).catch((error: unknown) => {
      if (error instanceof FaultlineError) return undefined;
      throw error;
    });
    for (const note of session.notes) if (!notes.includes(note)) session.notes.delete(note);
    if (result && !(result instanceof Refusal))
      return ` The toolchain ${other.id} reads it as it is (--toolchain ${other.id}).`;
  }
  return '';
}
