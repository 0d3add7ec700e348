import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCase } from '../case';
import { openChain } from '../../analysis/stages/open';
import { compilerNamed } from '../../components';
import { flagsToReduce } from '../../components/llvm/reduce/llvm-reduce';
import type { Context } from '../../components/llvm/tools';
import type { Stage } from '../../analysis/stages/types';
import type { CommandsRequest, Host, VerdictCommands } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { joinWords } from '../../base/text/shell-words';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import { withSession } from '../../analysis/session';
import { cacheDirectory, sha256, writeAtomically } from '../../base/storage/cache';
import type { Manifest } from '../../toolchain/builder';
import { isPrepared } from '../toolchains/catalogue';
import { asPrepared, lookUp } from '../toolchains/resolve';
import { needsReport, reportOf } from '.';

const blocksOfHang = 20_000_000;

/** How to give a report's case to `git bisect` and to a reducer. Nothing is run but the failing compile. */
export async function verdictCommands(request: CommandsRequest, host: Host): Promise<VerdictCommands> {
  const report = await reportOf(request);
  if (!report) throw needsReport('A command for another program');
  const theCase = await readCase(request, host);
  const reproducer = theCase.candidates[0]!;
  const entry = await lookUp({ id: theCase.toolchain, family: compilerNamed(reproducer.compiler).family }, host);
  const manifest = isPrepared(entry) ? entry : undefined;
  const toolchain = asPrepared(entry);
  const { files, reduce } = await withSession(theCase, host, async (session) => ({
    files: manifest ? await executedFiles(reproducer, report, { toolchain, session }) : [],
    reduce: await reducerCommand(request.verdict, reproducer, { toolchain, session }),
  }));
  const verdict = joinWords(request.verdict);
  const good = request.good === undefined ? '"${GOOD:?name a commit without the bug}"' : joinWords([request.good]);
  const paths = files.length > 0 ? ` -- ${joinWords(files)}` : '';
  const notes =
    files.length > 0
      ? [
          'Only commits to the instrumented files that the failing run executes are tried. If the one found looks innocent, bisect the range before it without the paths.',
        ]
      : ['No instrumented compiler ran this case, so every commit is a candidate.'];
  return {
    bisectStart: `git bisect start ${joinWords([report.toolchain.commit ?? 'HEAD'])} ${good}${paths}`,
    bisectRuns: bisectRuns(verdict, reproducer, manifest),
    reduce,
    notes,
  };
}

function bisectRuns(verdict: string, { compiler }: Reproducer, manifest: Manifest | undefined) {
  const run = (script: string) => `git bisect run ${joinWords(['sh', '-c', script])}`;
  const build = manifest?.buildDirectory ? joinWords([manifest.buildDirectory]) : '"$BUILD"';
  const own =
    compiler === 'gcc'
      ? `make -C ${build} all-gcc || exit 125; ${verdict} --tools ${build}/gcc`
      : `ninja -C ${build} ${compiler === 'clang' ? 'opt llc' : compiler} || exit 125; ${verdict} --tools ${build}/bin`;
  const isCheckout = manifest?.sourceRoot && existsSync(join(manifest.sourceRoot, '.git'));
  return [
    { tools: `your build${manifest?.buildDirectory ? '' : ', in $BUILD'}`, command: run(own) },
    {
      tools: 'prebuilt compilers, in $PREBUILT/HASH/bin',
      command: run(`${verdict} --tools "$PREBUILT/$(git rev-parse HEAD)/bin"`),
    },
    ...(isCheckout
      ? [
          {
            tools: `Faultline's rebuild of ${manifest.sourceRoot}`,
            command: `git bisect run ${verdict} ${joinWords(['--toolchain', manifest.id])}`,
          },
        ]
      : []),
  ];
}

/** The input is the report's own copy, as the user's may have been pasted, or be part of an issue. */
async function reducerCommand(verdict: string[], { language, content, args }: Reproducer, context: Context) {
  const input = join(cacheDirectory(), 'inputs', `${sha256(content).slice(0, 16)}.${language}`);
  await writeAtomically(input, content);
  const [program, ...rest] = [...verdict, '--interesting'];
  if (isC(language)) {
    // C-Vise shrinks its file in place.
    const copy = `reduced.${language}`;
    const test = joinWords([program!, ...rest, copy]);
    return `${joinWords(['cp', input, copy])} && ${joinWords(['cvise', '--commands', test, copy])}`;
  }
  // The one on PATH may be too old for this IR.
  const own = context.toolchain.tools['llvm-reduce']?.path;
  const flags = own ? await flagsToReduce(content.toString(), args ?? [], context) : [];
  const test = [`--test=${program}`, ...rest.map((arg) => `--test-arg=${arg}`)];
  return joinWords([own ?? 'llvm-reduce', ...flags, ...test, input]);
}

async function executedFiles(reproducer: Reproducer, report: Report, { toolchain, session }: Context) {
  const { first, later, parts } = await openChain(reproducer, reproducer.args ?? [], toolchain, session);
  if (parts) return [];
  const files = new Set<string>();
  const probe = { coverage: true, blockLimit: report.failure.kind === 'hang' ? blocksOfHang : undefined };
  let stage: Stage | undefined = first;
  for (let next = 0; stage; next++) {
    const { coverage, output }: Awaited<ReturnType<Stage['compile']>> = await stage.compile({ probe });
    const map = stage.probe?.map;
    const isGuilty = stage.steps.some(({ id }) =>
      report.steps.some((step) => step.id === id && step.role === 'guilty'),
    );
    if (!coverage || !map) return [];
    for (const block of coverage.blocks) files.add(map.locate(block)?.path ?? '');
    stage = isGuilty || output === undefined ? undefined : later[next]?.on(output);
  }
  return [...files].filter(Boolean).sort();
}
