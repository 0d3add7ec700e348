// Writes the commands that give a case to git bisect and to a reducer.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../analysis/session';
import { openChain } from '../../analysis/stages/open';
import type { Stage } from '../../analysis/stages/types';
import { diagnostic, withNotes } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { CommandsRequest, Host, VerdictCommands } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { cacheDirectory, sha256, writeAtomically } from '../../base/storage/cache';
import { joinWords } from '../../base/text/shell-words';
import { compilerNamed, families } from '../../components';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import type { Manifest } from '../../toolchain/builder';
import type { Toolchain } from '../../toolchain/types';
import { readCase } from '../case';
import { withSession } from '../session';
import { isPrepared } from '../toolchains/catalogue';
import { asPrepared, lookUp } from '../toolchains/resolve';
import { reportOf } from '.';

const blocksOfHang = 20_000_000;

/** How to give a report's case to `git bisect` and to a reducer. Nothing is run but the failing compile. */
export async function verdictCommands(request: CommandsRequest, host: Host): Promise<VerdictCommands> {
  const report = await reportOf(request);
  if (!report) throw errorOf('needs-report', { what: 'A command for another program' });
  const theCase = await readCase(request, host);
  const reproducer = theCase.candidates[0]!;
  const entry = await lookUp({ id: theCase.toolchain, family: compilerNamed(reproducer.compiler).family }, host);
  const manifest = isPrepared(entry) ? entry : undefined;
  const toolchain = asPrepared(entry);
  const { files, reduce } = await withSession(theCase, host, async (session) => ({
    files: manifest ? await executedFiles(reproducer, report, toolchain, session) : [],
    reduce: await reducerCommand(request.verdict, reproducer, toolchain, session),
  }));
  const verdict = joinWords(request.verdict);
  const good = request.good === undefined ? '"${GOOD:?name a commit without the bug}"' : joinWords([request.good]);
  const paths = files.length > 0 ? ` -- ${joinWords(files)}` : '';
  const { notes } = withNotes([diagnostic(files.length > 0 ? 'bisects-executed-files' : 'bisects-all-commits')]);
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
  const { command, tools } = families[compilerNamed(compiler).family].ownBuild(build, compiler);
  const own = `${command} || exit 125; ${verdict} --tools ${tools}`;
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
async function reducerCommand(verdict: string[], reproducer: Reproducer, toolchain: Toolchain, session: Session) {
  const { language, content } = reproducer;
  const input = join(cacheDirectory(), 'inputs', `${sha256(content).slice(0, 16)}.${language}`);
  await writeAtomically(input, content);
  const [program, ...rest] = [...verdict, '--interesting'];
  if (isC(language)) {
    // C-Vise shrinks its file in place.
    const copy = `reduced.${language}`;
    const test = joinWords([program!, ...rest, copy]);
    return `${joinWords(['cp', input, copy])} && ${joinWords(['cvise', '--commands', test, copy])}`;
  }
  const reducer = await families[toolchain.family].irReducer!(reproducer, toolchain, session);
  const test = [`--test=${program}`, ...rest.map((arg) => `--test-arg=${arg}`)];
  return joinWords([...reducer, ...test, input]);
}

async function executedFiles(reproducer: Reproducer, report: Report, toolchain: Toolchain, session: Session) {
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
