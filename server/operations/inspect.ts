import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readCase } from './case';
import { withHeadersOnDisk } from '../analysis/stages/headers';
import { confineSources } from '../analysis/stages/includes';
import { LlvmTool } from '../components/llvm/tools';
import { refusal } from '../analysis/stages/refusal';
import { refinementChecker } from '../analysis/judges/refinement';
import { asSentence } from '../analysis/judges/refinement/checker';
import { describeEnd, succeeded } from '../base/process/runner';
import { liesIn, pathsNamedIn } from '../base/process/sandbox/paths';
import { FaultlineError } from '../base/diagnostics/errors';
import type { PairRequest, PairVerdict, RunToolRequest, SourceRequest, ToolRun } from '../base/protocol/inspection';
import type { Host } from '../base/protocol/operations';
import { joinWords } from '../base/text/shell-words';
import { isC } from '../input/language';
import { withSession } from '../analysis/session';
import { resolveToolchain } from './toolchains';
import { editableToolchain } from './toolchains/edited';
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
    const flags = [...args, ...(tool === 'llc' ? [] : ['-S']), ...(emitIr && tool === 'clang' ? ['-emit-llvm'] : [])];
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
    const opt = await LlvmTool.open('opt', { toolchain, session });
    // The judges take valid IR for granted.
    const verified = async (side: 'before' | 'after') => {
      const printed = await opt.run(opt.command(['-S', session.scratch.store(request[side], '.ll')]));
      if (printed.output === undefined) throw refusal('opt', side, printed, session);
      return printed.output;
    };
    const [before, after] = [await verified('before'), await verified('after')];
    const found = await refinementChecker(session).check(before, after, session.timeoutSeconds, { scope: 'all' });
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
  throw new FaultlineError('bad-input', `The source of ${id} has no file ${path}. Give a path from ${sourceRoot}.`);
}
