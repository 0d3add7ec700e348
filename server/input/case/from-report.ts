// Recovers the reproducer and the judging options from a saved report.
import { errorOf } from '../../base/diagnostics/errors';
import type { Host, IsolateRequest, ReportSource, ReproducerSource } from '../../base/protocol/operations';
import { parseReport, type Report } from '../../base/protocol/report';
import { joinWords } from '../../base/text/shell-words';
import { readInputFile } from '../decode';
import { safeFlags, screenFlags } from '../flags';
import { languageOfName } from '../language';
import type { Reproducer } from '../types';
import { checkScript, type Judging } from './judging';
import { fromStored, storedReproducer } from './stored';
import { fromStranger } from './trust';

/** Undefined for any other input. */
export async function reportIn(source: ReproducerSource): Promise<Report | undefined> {
  if ('path' in source && languageOfName(source.path)) return undefined;
  const text = 'text' in source ? source.text : (await readInputFile(source.path)).toString();
  return /^\s*\{/.test(text) && /[{,]\s*"schemaVersion"\s*:/.test(text) ? parseReport(text) : undefined;
}

/** The user's own `compiler` and `args` replace the report's. */
export function reproducerOf(
  { report, own }: ReportSource,
  { compiler = report.command.compiler, args }: Pick<IsolateRequest, 'compiler' | 'args'> = {},
): Reproducer {
  const stored = storedReproducer(report);
  const screened = own ? (_: unknown, flags: string[]) => flags : safeFlags;
  const reported = () => (compiler === stored.compiler ? screened(compiler, report.command.args) : undefined);
  return {
    ...stored,
    compiler,
    directory: own ? report.case.directory : stored.directory,
    args: args ? screenFlags(compiler, args, { trusted: true }).args : reported(),
    otherSources: stored.otherSources?.map((it) => ({ ...it, args: it.args && screened(compiler, it.args) })),
    laterStages: stored.laterStages?.map((it) => ({ compiler: it.compiler, args: screened(it.compiler, it.args) })),
  };
}

/** How the report was judged, where the user has given nothing else. */
export async function judgingOf({ report, own }: ReportSource, given: Judging, host: Host): Promise<Judging> {
  const stored = report.case;
  const unlessGiven = <K extends keyof Judging>(field: K) => (given[field] === undefined ? stored[field] : undefined);
  const flags = { reference: unlessGiven('reference'), aliveArgs: unlessGiven('aliveArgs') };
  const { reference, aliveArgs } = own ? flags : fromStranger(flags, report.command.compiler);
  const [testScript, runner] = [unlessGiven('testScript'), unlessGiven('runner')];
  if (!own && testScript !== undefined) await askToRun('test script', [testScript], 'test', host);
  if (!own && runner?.length) await askToRun('runner', runner, 'runner', host);
  if (testScript !== undefined) await checkScript(testScript);
  return {
    reference: given.reference ?? reference,
    aliveArgs: given.aliveArgs ?? aliveArgs,
    testScript: given.testScript ?? testScript,
    runner: given.runner ?? runner,
    programArgs: given.programArgs ?? stored.programArgs,
    anyway: given.anyway ?? stored.anyway,
    stdin: given.stdin ?? (stored.stdin && fromStored(stored.stdin, "the program's input")),
    expectedStdout:
      given.expectedStdout ?? (stored.expectedStdout && fromStored(stored.expectedStdout, 'the expected output')),
  };
}

async function askToRun(what: string, words: string[], option: string, host: Host): Promise<void> {
  const command = joinWords(words);
  if (await host.confirm?.(`This report was judged with the ${what} ${command}. Run it?`)) return;
  throw errorOf('report-program-declined', { what, command, option });
}
