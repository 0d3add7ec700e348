// Compiles a candidate with each set of flags that is worth a try.
import { machine } from 'node:os';
import { diagnostic } from '../../base/diagnostics';
import { errorOf, unless, type FaultlineError } from '../../base/diagnostics/errors';
import { joinWords } from '../../base/text/shell-words';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import type { Toolchain } from '../../toolchain/types';
import { compileOrHang } from '../hangs';
import type { Session } from '../session';
import { openChain } from '../stages/open';
import { isRefusal, refusal, Refusal } from '../stages/refusal';
import { adapt, explainRefusal, isAboutSource, type Adapted } from './adapting';
import type { Attempt } from './attempt';
import { wrongWithoutInstrumentation } from './large-program';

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
  let reader: Promise<string | undefined> | undefined;
  let refused: FaultlineError | undefined;
  let hasCompiled = false;

  for await (const args of withTargets(
    given.args ? [given.args] : await flagsToTry(given, toolchain, session),
    given,
    toolchain,
    session,
  )) {
    session.host.progress({ stage: 'Reproducing the failure', detail: joinWords([given.compiler, ...args]) });
    let state = { ...source, args };
    let result = await compile(state, toolchain, session);
    if (result instanceof Refusal) reader ??= otherReader(state, toolchain, session);
    while (result instanceof Refusal && state.changes.length < mostChanges) {
      const next = adapt(state, result);
      if (!next) break;
      result = await compile((state = next), toolchain, session);
    }
    const otherToolchain = await reader;
    if (result instanceof Refusal) {
      const error = explainRefusal(result, state, otherToolchain);
      refused ??= error;
      if (!isAboutSource(result, given)) continue;
      doubts.push(error);
      throw error;
    }
    hasCompiled = true;
    if (!given.args && isC(given.language) && result.compiled.crash) {
      // A level that was only guessed stays only if the crash needs it.
      const plain = await compile(
        { ...state, args: state.args.filter((arg) => !/^-O.$/.test(arg)) },
        toolchain,
        session,
      );
      if (!(plain instanceof Refusal) && plain.compiled.crash?.signature === result.compiled.crash.signature)
        result = plain;
    }
    if (state.changes.every(({ inSource }) => inSource)) source = state;
    if (state.changes.length === 0) {
      yield result;
      continue;
    }
    const isExact = state.changes.every(({ exact }) => exact);
    const changes = state.changes.map(({ change }) => change);
    const note = diagnostic('rewritten', {
      toolchain: toolchain.id,
      name: given.name,
      changes,
      isExact,
      reader: otherToolchain,
    });
    if (!isExact) doubts.push(errorOf('passes-when-rewritten', { note, name: given.name }).offering('edit-command'));
    yield { ...result, diagnostics: [...(result.diagnostics ?? []), note] };
  }
  if (refused && !hasCompiled) throw refused;
}

/** What the text names comes before the usual levels, and each is tried again with the flags that it mentions. */
async function flagsToTry(reproducer: Reproducer, toolchain: Toolchain, session: Session): Promise<string[][]> {
  const compiler = session.compilers.named(reproducer.compiler);
  const { flags = [] } = reproducer.leads ?? {};
  const named = (await compiler.namedFlags?.(reproducer, toolchain, session)) ?? [];
  const extras = [[], ...flags.slice(0, 2)];
  return [named, compiler.usualLevels.map((level) => [level])].flatMap((bases) =>
    extras.flatMap((extra) => bases.map((base) => [...base, ...extra])),
  );
}

/** A target that the flags imply comes first, and then that of the report's tag. C is tried on the host before that. */
async function* withTargets(sets: string[][], reproducer: Reproducer, toolchain: Toolchain, session: Session) {
  const compiler = session.compilers.named(reproducer.compiler);
  const { triple } = reproducer.leads ?? {};
  const isDriver = reproducer.compiler === 'clang';
  const later: string[][] = [];
  for (const args of sets) {
    const implied = await compiler.impliedTarget?.(reproducer, args, toolchain, session);
    const hasTarget = args.some((arg) => /^--?(target|mtriple|triple|march|cc1)\b/.test(arg));
    if (implied) yield [...args, implied];
    else if (!triple || hasTarget || (reproducer.args && triple.startsWith(machine()))) yield args;
    else if (!isDriver) yield [...args, `-mtriple=${triple}`];
    else {
      yield args;
      if (!triple.startsWith(machine())) later.push([...args, `--target=${triple}`]);
    }
  }
  yield* later;
}

async function compile(
  { reproducer, args }: Adapted,
  toolchain: Toolchain,
  session: Session,
): Promise<Attempt | Refusal> {
  try {
    const chain = await openChain(reproducer, args, toolchain, session);
    const setup = { reproducer, args, toolchain, chain, session };
    const attempt = (await wrongWithoutInstrumentation(setup)) ?? (await compileOrHang(setup));
    const { compiled } = attempt;
    if (compiled.process.stopped === 'output')
      throw errorOf('too-much-output', { name: reproducer.name, compiler: reproducer.compiler }).offering(
        'edit-command',
      );
    if (isRefusal(compiled)) return refusal(reproducer.compiler, reproducer.name, compiled, session);
    return attempt;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** The id of a newer toolchain that needs nothing rewritten, if there is one. */
async function otherReader(state: Adapted, toolchain: Toolchain, session: Session): Promise<string | undefined> {
  for (const other of await session.compilers.newerThan(toolchain)) {
    if (!other.tools[state.reproducer.compiler]) continue;
    const result = await unless(['bad-input', 'setup', 'cannot-judge'], compile(state, other, session));
    if (result && !(result instanceof Refusal)) return other.id;
  }
  return undefined;
}
