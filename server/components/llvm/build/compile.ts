// Compiles LLVM's sources with coverage or assertions.
import { basename, dirname, join, resolve } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { describeEnd, succeeded } from '../../../base/process/runner';
import { sandboxFor } from '../../../base/process/sandbox';
import { pathsNamedIn } from '../../../base/process/sandbox/paths';
import { sha256 } from '../../../base/storage/cache';
import { sourceFolders } from '../../../toolchain/admit';
import { writeIfChanged } from '../../../toolchain/build/files';
import type { ObjectStore, Unit } from '../../../toolchain/build/object-store';
import type { ComponentSource } from '../../../toolchain/builder';
import { CompileFailure } from '../../../toolchain/compile-errors';
import { coverageCompileFlags } from '../../../toolchain/coverage/flags';
import { commonHeader } from './common-header';
import { ignoreList } from './ignore-list';
import { primaryOf } from './libraries';
import type { Recipe, RecipeContext } from './recipe';
import { releaseLayoutFlags } from './release-layout';

/** A source file, and what to add to it: coverage and assertions (naming its component), assertions, or nothing. */
export interface Job {
  source: string;
  mode: ComponentSource | 'assertions' | 'plain';
  /** With full debug information, in place of line tables. */
  variables?: boolean;
}

export const plainFlags = ['-O0', '-gline-tables-only', '-gdwarf-4', '-ffunction-sections'];
// No other object describes a type, so this one has to describe all that it uses.
const variablesFlags = ['-g', '-gdwarf-4', '-fstandalone-debug'];
// Most of the time of an unoptimised LLVM goes into the layers of its accessors and casts. Inlined code counts for the
// line that calls it, and each call that is left keeps its frame.
const inlineCodeFlags = ['-O2', '-gno-inline-line-tables', '-fno-optimize-sibling-calls'];

/** Whether the component's instrumented sources can have assertions. */
export const canAssert = ({ assertionsNeedDump }: ComponentSource, recipe: Recipe) =>
  !assertionsNeedDump || recipe.backEndAssertions !== 'impossible';

/** Runs clang, and tells an error in the source from a failure of the machine. */
export async function runClang(what: string, args: string[], context: RecipeContext, launcher: string[] = []) {
  const { recipe, runner, host, undone } = context;
  const output = dirname(args[args.lastIndexOf('-o') + 1]!);
  const readable = () => [...sourceFolders(recipe.sourceRoot), context.directory, recipe.cwd, ...pathsNamedIn(args)];
  // A model may have written the source: as a private patch, or on disk before it asked for this build.
  const isFromModel = context.overlay ?? host.bounds;
  const sandbox = isFromModel && sandboxFor(host, { readable: readable(), writable: [output] });
  sandbox?.admit([recipe.clang.linker]);
  // A compiler cache lives in the home folder, and would go by the files on disk.
  const isCacheable = !isFromModel && !undone;
  const [file, ...rest] = [...(isCacheable ? launcher : []), recipe.clang.path, ...(undone?.flags ?? []), ...args];
  const command = { file: file!, args: rest, cwd: recipe.cwd, access: { role: 'build' } as const };
  const result = await runner.within({ sandbox, temporaryDirectory: sandbox && output }).run(command);
  if (succeeded(result)) return;
  host.log(result.stderr);
  if (/No space left on device|Disk quota exceeded/i.test(result.stderr)) {
    throw Object.assign(new Error(result.stderr), { code: 'ENOSPC' });
  }
  if (result.signal || /unable to execute command: Killed/.test(result.stderr)) {
    throw errorOf('host-compiler-killed', { what, end: describeEnd(result) });
  }
  throw new CompileFailure(what, result.stderr, recipe.cwd);
}

/** Compiles those of the jobs that are out of date. Returns the objects to link for each. */
export async function compileAll(jobs: readonly Job[], context: RecipeContext): Promise<string[][]> {
  const { recipe, store, directory, overlay } = context;
  const overlayFor = (source: string) => (overlay?.sources.includes(source) ? overlay : undefined);

  const layouts = new Map<Job['mode'], string[]>();
  const primary = primaryOf(context.components);
  const asserts = (mode: Job['mode']) => (typeof mode === 'string' ? mode === 'assertions' : canAssert(mode, recipe));
  const ignored = new Map<Job['mode'], string>();
  for (const mode of new Set([primary, ...jobs.map((job) => job.mode)])) {
    if (typeof mode !== 'string')
      ignored.set(
        mode,
        await writeIfChanged(join(directory, 'generated', mode.option ?? '', 'ignore-list.txt'), ignoreList(mode)),
      );
    if (typeof mode === 'string' || recipe.backEndAssertions === 'present' || !asserts(mode)) continue;
    layouts.set(mode, await releaseLayoutFlags(mode, context));
  }
  // sccache does not look into a precompiled header, and would answer with an object made from an older one.
  const headerLauncher = recipe.launcher.some((word) => basename(word).startsWith('sccache')) ? [] : recipe.launcher;
  const inMode = (mode: Job['mode'], existing: string[]) => [
    ...existing.filter((flag) => !asserts(mode) || flag !== '-DNDEBUG'),
    // Every component includes the primary one's headers.
    ...(asserts(mode) ? [...new Set([primary, mode])].flatMap((it) => layouts.get(it) ?? []) : []),
    ...(typeof mode === 'string'
      ? plainFlags
      : [...coverageCompileFlags, `-fsanitize-coverage-ignorelist=${ignored.get(mode)}`]),
  ];
  const headers = new Map<Job['mode'], { path: string; code: Unit }>();
  for (const { source, mode } of jobs) {
    if (typeof mode === 'string' || headers.has(mode)) continue;
    headers.set(mode, await precompile(mode, inMode(mode, recipe.flagsOf(source).common), context));
  }

  const unitOf = ({ source, mode, variables }: Job): Unit => {
    const { common, own } = recipe.flagsOf(source);
    const header = headers.get(mode);
    const flags = [
      ...inMode(mode, [...common, ...own]),
      ...(variables ? variablesFlags : []),
      ...(overlayFor(source)?.flags ?? []),
      '-w',
      '-c',
      resolve(recipe.sourceRoot, source),
    ];
    return {
      name: `${variables ? 'variables' : typeof mode === 'string' ? mode : mode.name}/${source}`,
      extension: '.o',
      identity: [recipe.clang.identity, ...flags, typeof mode === 'string' ? '' : sha256(ignoreList(mode))],
      async make(output, depfile) {
        const args = [...flags, '-MMD', '-MF', depfile, '-o', output];
        const compile = () => runClang(source, args, context, recipe.launcher);
        if (!header) return compile();
        const withHeader = [...args, '-include-pch', header.path];
        await runClang(source, withHeader, context, headerLauncher).catch((error: unknown) => {
          // A few files clash with a header that they do not include themselves.
          if (!(error instanceof CompileFailure)) throw error;
          return compile();
        });
      },
    };
  };

  // The headers' code takes longest, so it starts first.
  const builds = [
    ...[...headers.values()].map(({ code }) => ({ what: 'the common headers', unit: code, store })),
    ...jobs.map((job) => ({ what: job.source, unit: unitOf(job), store: overlayFor(job.source)?.store ?? store })),
  ];
  const objects = await makeAll(builds, 'Compiling LLVM', context);
  const headerObjects = new Map([...headers.keys()].map((mode, index) => [mode, objects[index]!]));
  return jobs.map(({ mode }, index) => [objects[headers.size + index]!, headerObjects.get(mode) ?? []].flat());
}

/** Gives each unit's output, and makes those that are out of date. */
export async function makeAll(
  builds: readonly { what: string; unit: Unit; store: ObjectStore }[],
  stage: string,
  { runner, host }: RecipeContext,
): Promise<string[]> {
  const objects = builds.map(({ store, unit }) => store.find(unit));
  const missing = [...objects.keys()].filter((index) => !objects[index]);
  let done = 0;
  await runner.map(missing, async (index) => {
    const { what, store, unit } = builds[index]!;
    host.progress({ stage, detail: `${done + 1}/${missing.length} ${what}`, fraction: done++ / missing.length });
    objects[index] = await store.make(unit);
  });
  return objects as string[];
}

/** Gives the header's path, and the unit with its inline functions, which its users then need not compile. */
async function precompile(component: ComponentSource, flags: string[], context: RecipeContext) {
  const { recipe, store, host } = context;
  const header = await commonHeader(component, context);
  const identity = [recipe.clang.identity, ...flags, sha256(ignoreList(component))];
  const what = 'A header of LLVM';
  // Inputs are compared by content, so a header that was only touched must not make clang refuse the result.
  const pchFlags = ['-fpch-instantiate-templates', '-fpch-codegen', '-Xclang', '-fno-pch-timestamp'];
  const path = await store.get({
    name: `${component.name}/common`,
    extension: '.pch',
    identity,
    make(output, depfile) {
      host.progress({ stage: 'Precompiling common headers' });
      const args = [...flags, ...pchFlags, '-w', '-x', 'c++-header', header, '-MMD', '-MF', depfile, '-o', output];
      return runClang(what, args, context);
    },
  });
  const code: Unit = {
    name: `${component.name}/common`,
    extension: '.o',
    identity: [...identity, ...inlineCodeFlags, path],
    make: (output) => runClang(what, [...flags, ...inlineCodeFlags, '-w', '-c', path, '-o', output], context),
  };
  return { path, code };
}
