// Goes from a project whose tests fail when it is optimised to the report on one function.
import { omit, pick, without } from 'lodash-es';
import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { raised } from '../../analysis/rule-out/doubt';
import { onNarrowed } from '../../analysis/search/narrow-program';
import type { Narrowed } from '../../analysis/stages/types';
import type { Diagnostic } from '../../base/diagnostics';
import { diagnostic, isCode, withNotes } from '../../base/diagnostics';
import { errorOf, unless } from '../../base/diagnostics/errors';
import { holdsHome, realPath } from '../../base/process/sandbox/paths';
import type { Host } from '../../base/protocol/operations';
import type { CompilerName, Report } from '../../base/protocol/report';
import type { ProjectRequest } from '../../base/protocol/requests';
import { cacheDirectory, sha256 } from '../../base/storage/cache';
import { attempt, modifiedAt, newestFirst, pathsIn, removeTree } from '../../base/storage/files';
import { families } from '../../components';
import { withLock } from '../../toolchain/lock';
import { compilerOfToolchain } from '../case';
import { isolate, reportOn } from '../isolate';
import { withSession } from '../session';
import type { Built, Crashed } from './first-build';
import { firstBuild } from './first-build';
import type { Setting } from './guilty-objects';
import { guiltyObjects, requireRepeatable, withGiven } from './guilty-objects';
import { preprocessed, reproductionOf } from './in-file';
import type { Objects } from './mixed-build';
import { copyProject, listProject } from './private-copy';
import { sanitizeProject } from './sanitize';
import type { Unit } from './units';
import { Workspace } from './workspace';

/** Stopped runs keep their builds, so that they can resume. */
const mostKept = 3;

export async function project(request: ProjectRequest, host: Host): Promise<Report> {
  const directory = realPath(request.directory);
  if (!attempt(() => statSync(directory).isDirectory()) || holdsHome(directory))
    throw errorOf('not-a-project', { path: request.directory });
  const name = request.compiler ?? compilerOfToolchain(request.toolchain) ?? 'clang';
  if (name !== 'clang' && name !== 'gcc') throw errorOf('project-needs-driver');
  const startedAt = performance.now();
  const judging = pick(request, 'reference', 'anyway', 'aliveArgs');

  return withSession({ ...request, judging }, host, async (session) => {
    const setting = { compiler: session.compilers.named(name), toolchain: await session.compilers.toolchainFor(name) };
    const { paths, stamp } = listProject(directory, cacheDirectory());
    const tools = families[setting.toolchain.family].drivers(setting.toolchain);
    const identity = [
      directory,
      stamp,
      request.build,
      request.check,
      request.args,
      request.timeoutSeconds,
      tools,
      modifiedAt(tools.c[0]!),
    ];
    const projects = join(cacheDirectory(), 'projects');
    const folder = join(projects, sha256(JSON.stringify(identity)).slice(0, 12));
    return withLock(folder, host, async () => {
      for (const old of newestFirst(pathsIn(projects, /^\w+$/)).slice(mostKept))
        if (old !== folder) await removeTree(old);
      await mkdir(join(folder, 'work'), { recursive: true });
      const workspace = new Workspace(realPath(join(folder, 'work')), request, setting.toolchain, session);
      try {
        const first = await firstBuild(
          workspace,
          () => copyProject(directory, paths, workspace.tree),
          join(folder, 'state.json'),
        );
        const report =
          'crashed' in first
            ? await reportOnCrash(first, workspace, request, setting)
            : await reportOnCheck(first, request, setting, startedAt);
        return { ...report, stats: { ...report.stats, seconds: Math.round(performance.now() - startedAt) / 1000 } };
      } finally {
        if (!host.signal.aborted) await removeTree(folder);
      }
    });
  });
}

/** The usual report, on a text that needs nothing of the project. Undefined where it shows no failure. */
function isolateText(
  text: string,
  name: string,
  compiler: CompilerName,
  args: string[],
  request: ProjectRequest,
  host: Host,
) {
  const options = omit(request, 'directory', 'build', 'check', 'reference', 'timeoutSeconds');
  const isolated = isolate({ ...options, source: { text, name }, compiler, args }, host);
  return unless(['not-reproduced', 'bad-input', 'cannot-judge'], isolated);
}

async function reportOnCrash(
  { crashed, error }: Crashed,
  workspace: Workspace,
  request: ProjectRequest,
  { compiler }: Setting,
) {
  for (const unit of crashed.toReversed()) {
    const { content, name, args } = await preprocessed(workspace, unit, compiler.name);
    const report = await isolateText(content.toString(), name, compiler.name, args, request, workspace.session.host);
    if (report)
      return withProject(report, { files: [unit.name], functions: [], standsAlone: true }, [
        diagnostic('crash-in-build', { name: unit.name }),
      ]);
  }
  throw error;
}

async function reportOnCheck({ build, failure }: Built, request: ProjectRequest, setting: Setting, startedAt: number) {
  const { session } = build.workspace;
  const { units, reference } = await guiltyObjects(build, setting);
  const notes = await sanitizeProject(build, reference, units, setting);
  const files = units.map(({ name }) => name);

  // Of two objects, either may hold the fault, and the other only rely on it.
  const tried: { whole: Reproduction; narrowed?: Narrowed; unit: Unit; others: Objects }[] = [];
  for (const unit of units.toReversed()) {
    const others = withGiven(build, reference, without(units, unit));
    const whole = await reproductionOf(build, others, unit, failure, setting);
    const narrowed = await whole.chain.narrowed?.(whole.judge);
    const standalone = await narrowed?.standalone();
    tried.push({ whole, narrowed, unit, others });
    for (const args of standalone?.args ?? []) {
      const { text, language, compiler } = standalone!;
      const report = await isolateText(
        text,
        `${narrowed!.functions.at(-1)!.slice(0, 60)}.${language}`,
        compiler,
        args,
        request,
        session.host,
      );
      const found = { files, functions: narrowed!.functions, standsAlone: true };
      if (report?.failure.kind === 'miscompilation') return withProject(report, found, notes);
    }
  }

  // No call shows the fault on its own, so the project's own faults have to be sought everywhere.
  const { whole, narrowed, unit, others } = tried[0]!;
  await requireRepeatable(build, { units, reference }, 4);
  notes.push(...(await sanitizeProject(build, reference, build.units, setting)));
  const lenient = await build.compiled(unit, [...unit.flags, '-fno-strict-aliasing']);
  if (lenient && (await build.fails(new Map([...others, [unit, lenient]]))) === false)
    notes.push(...raised(diagnostic('project-needs-aliasing', { name: unit.name }), session));
  const options = { ...request, files: { readable: [], libraries: [] }, startedAt, keepsProgram: true };
  const report = await reportOn(narrowed ? await onNarrowed(whole, narrowed) : whole, options);
  if (!report) throw errorOf('project-gained-code');
  return withProject(report, { files, functions: narrowed?.functions ?? [], standsAlone: false }, [
    ...notes,
    diagnostic('needs-the-project'),
  ]);
}

function withProject(report: Report, found: NonNullable<Report['project']>, added: Diagnostic[]): Report {
  const { diagnostics, notes } = withNotes([
    diagnostic('in-project', found),
    ...added,
    ...report.diagnostics.filter((it) => !isCode(it, 'functions-at-fault')),
  ]);
  return {
    ...report,
    project: found,
    diagnostics,
    notes,
    warnings: notes.filter((_, index) => diagnostics[index]!.severity === 'warning'),
  };
}
