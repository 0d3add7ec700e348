// Gives a model single compiler runs, refinement checks and source files.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { refinementChecker } from '../analysis/judges/refinement';
import { asSentence } from '../analysis/judges/refinement/checker';
import { withHeadersOnDisk } from '../analysis/stages/headers';
import { confineSources } from '../analysis/stages/includes';
import { openChain } from '../analysis/stages/open';
import { refusal } from '../analysis/stages/refusal';
import { errorOf } from '../base/diagnostics/errors';
import { describeEnd, succeeded } from '../base/process/runner';
import { liesIn, pathsNamedIn } from '../base/process/sandbox/paths';
import type { PairRequest, PairVerdict, RunToolRequest, SourceRequest, ToolRun } from '../base/protocol/inspection';
import type { Host } from '../base/protocol/operations';
import { joinWords } from '../base/text/shell-words';
import { compilerNamed } from '../components';
import { isC } from '../input/language';
import type { Reproducer } from '../input/types';
import { rulesOf } from '../ir/interpreter';
import { readCase } from './case';
import { withSession } from './session';
import { editableToolchain, resolveToolchain } from './toolchains/resolve';
import { toolCommand } from './toolchains/tool-command';

/** Runs one compiler once on one source, and gives what it prints. Nothing is linked, and no program is run. */
export async function runTool(request: RunToolRequest, host: Host): Promise<ToolRun> {
  const { compiler: tool, toolchain, baseline, emitIr } = request;
  const theCase = await readCase(request, host);
  const { program, args: toolArgs } = await toolCommand({ tool, toolchain, baseline }, host);
  return withSession(theCase, host, async (session) => {
    const given = theCase.candidates[0]!;
    const { reproducer, args } = withHeadersOnDisk(given, given.args ?? [], session);
    confineSources(reproducer, args, session);
    const { content, language, directory } = reproducer;
    const flags = [...args, ...compilerNamed(tool).textFlags(emitIr)];
    const includes = directory && isC(language) ? ['-iquote', directory] : [];
    const result = await session.runner.run({
      file: program,
      args: [...toolArgs, ...flags, ...includes, session.scratch.store(content, `.${language}`), '-o', '-'],
      cwd: session.scratch.directory,
      access: { readable: pathsNamedIn(toolArgs) },
      limits: { seconds: session.timeoutSeconds },
    });
    return {
      command: joinWords([tool, ...flags]),
      succeeded: succeeded(result),
      ending: describeEnd(result),
      stdout: result.stdout.toString(),
      stderr: result.stderr,
    };
  });
}

/** Whether `after` is a correct translation of `before`. */
export async function judgePair(request: PairRequest, host: Host): Promise<PairVerdict> {
  const toolchain = await resolveToolchain({ id: request.toolchain, family: 'llvm' }, host);
  return withSession(request, host, async (session) => {
    // The judges take valid IR for granted.
    const verified = async (side: 'before' | 'after') => {
      const source: Reproducer = {
        name: side,
        language: 'll',
        content: Buffer.from(request[side]),
        compiler: 'opt',
        origin: side,
        notes: [],
      };
      const printed = await (await openChain(source, ['-passes=verify'], toolchain, session)).first.compile({});
      if (printed.output === undefined) throw refusal('opt', side, printed, session);
      return printed.output;
    };
    const [before, after] = [await verified('before'), await verified('after')];
    const isAcross = request.scope === 'module';
    // Alive2 takes a change across functions for wrong.
    const checker = refinementChecker(session, isAcross ? 'builtin' : undefined);
    const options = { scope: isAcross ? 'external' : 'all', rules: rulesOf(toolchain.version) } as const;
    const found = await checker.check(before, after, session.timeoutSeconds, options);
    if (found.result === 'wrong') {
      return { verdict: 'wrong', summary: found.summary, counterexample: found.counterexample };
    }
    const verdict = found.result === 'unknown' ? 'unknown' : found.proved ? 'proved' : 'no-counterexample';
    return { verdict, summary: asSentence(found.why) };
  });
}

/** A file of the compiler, as it is now. */
export async function readSource({ path, toolchain }: SourceRequest, host: Host): Promise<string> {
  const { id, sourceRoot } = await editableToolchain({ id: toolchain, family: 'llvm' }, host);
  const file = join(sourceRoot!, path);
  const isHidden = /(^|\/)\.[^/]/.test(path);
  if (!isHidden && existsSync(file) && liesIn([sourceRoot!], file) && statSync(file).isFile()) {
    return readFileSync(file, 'utf8');
  }
  throw errorOf('no-such-source', { toolchain: id, path, sourceRoot: sourceRoot! });
}
