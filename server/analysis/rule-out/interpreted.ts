// Runs the unoptimised program in the interpreter, which checks every promise that its IR makes.
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { findProgram } from '../../base/process/find-program';
import { succeeded } from '../../base/process/runner';
import { realPath } from '../../base/process/sandbox/paths';
import { isC } from '../../input/language';
import { sourcesOf } from '../../input/sources';
import { definesMain } from '../../ir/text';
import { versionText } from '../../toolchain/programs';
import { matches, type Ending, type Expectation } from '../judges/program/behaviour';
import { faultOf, interpreted } from '../judges/refinement/programs';
import type { Attempt } from '../reproduce/attempt';
import { chainsOfParts } from '../stages/chain';
import { placeIn } from './places';
import { buildSource, driversFor } from './source-build';

export interface Interpreted {
  /** It ran to its end, and all that it did was defined. */
  behaviour?: Ending;
  fault?: Diagnostic;
  /** Where it did something that may break a promise, such as an access through another type. */
  doubtfulPlace?: string;
  /** Its alias tags differ between types of pointer, as GCC's do. */
  tellsPointersApart?: boolean;
  /** Its behaviour depends on a choice that the compiler is free to make. */
  suspicion?: Diagnostic;
  /** Why it has no verdict. */
  gap?: string;
}

export async function interpretProgram(attempt: Attempt): Promise<Interpreted> {
  let program = isC(attempt.reproducer.language) ? undefined : await irOf(attempt);
  for (const clang of isC(attempt.reproducer.language) ? driversFor(attempt, 'clang') : [])
    program ??= await irOf(attempt, clang);
  if (!program || !definesMain(program.ir)) return { gap: 'it has no IR of the whole program' };
  const run = interpreted(program.ir, attempt.session);
  if (run.result === 'finished') {
    const end = typeof run.status === 'number' ? { exitCode: run.status } : { signal: run.status };
    return { behaviour: { stdout: run.output, ...end }, tellsPointersApart: program.tellsPointersApart };
  }
  if (run.result === 'no verdict') return { gap: `it has no verdict on ${run.why}` };
  const { file, line } = sourceLineOf(run.at?.text ?? '', program.ir);
  const place = placeIn(attempt, file && program.named(file), line);
  const fault = faultOf({ ...run, at: run.at && { ...run.at, text: run.at.text.replace(/,? (![\w.]+ !|#)\d+/g, '') } });
  if (fault) return { fault: diagnostic('undefined-in-ir', { fault, place }) };
  // A doubt about an access counts only if the failure needs the promise that it may break.
  if (/^\s*(\S+ = load|store) /.test(run.at?.text ?? ''))
    return { gap: `the program ${run.why}`, doubtfulPlace: place };
  return { suspicion: diagnostic('behaviour-is-open', { why: run.why, place }) };
}

export const agrees = ({ behaviour }: Interpreted, expected: Expectation) =>
  !!behaviour && matches(behaviour, expected);

/** For C and C++ it is clang's, with all the attributes of an optimising build, whichever compiler is under test. */
async function irOf(attempt: Attempt, clang?: string) {
  const { reproducer, args, chain, session, toolchain } = attempt;
  const modules: string[] = [];
  const renamings: ((text: string) => string)[] = [];

  const major = clang && /clang version (\d+)/.exec(await versionText(clang, session.runner))?.[1];
  const tellsPointersApart = toolchain.family === 'gcc' && Number(major) >= 19;
  if (!clang) modules.push(...chainsOfParts(chain).map(({ first }) => first.input));
  else {
    for (const source of sourcesOf(reproducer, args)) {
      const flags = ['-O2', '-Xclang', '-disable-llvm-passes', '-gline-tables-only', '-S', '-emit-llvm', '-w'];
      if (tellsPointersApart) flags.push('-fpointer-tbaa');
      const { executable, named } = await buildSource(clang, flags, { ...attempt, ...source }, session);
      if (!executable) return undefined;
      modules.push(readFileSync(executable, 'utf8'));
      renamings.push(named);
    }
  }
  const named = (path: string) =>
    renamings.reduce((text, rename) => rename(text), resolve(session.scratch.directory, path));
  if (modules.length === 1) return { ir: modules[0]!, named, tellsPointersApart };
  // Each module numbers its own attribute groups and metadata, so their texts cannot simply be joined.
  const linker = clang ? findProgram(join(dirname(realPath(clang)), 'llvm-link')) : toolchain.tools['llvm-link']?.path;
  const files = modules.map((ir) => session.scratch.store(ir, '.ll'));
  const linked =
    linker &&
    (await session.runner.run({ file: linker, args: ['-S', ...files], limits: { seconds: session.timeoutSeconds } }));
  return linked && succeeded(linked) ? { ir: linked.stdout.toString(), named, tellsPointersApart } : undefined;
}

function sourceLineOf(instruction: string, ir: string): { file?: string; line?: number } {
  const node = (name: string | undefined) => (name && new RegExp(`^${name} = .*`, 'm').exec(ir)?.[0]) || '';
  const field = (name: string, text: string) => new RegExp(`\\b${name}:? "?([^",)]+)`).exec(text)?.[1];
  const location = node(field('dbg', instruction));
  const file = field('filename', node(field('file', node(field('scope', location)))));
  return { file, line: Number(field('line', location)) };
}
