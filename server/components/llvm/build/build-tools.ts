import { join } from 'node:path';
import { CompileFailure } from '../../../toolchain/compile-errors';
import { readJson, writeJson } from '../../../toolchain/store';
import type { Snapshot } from '../../../toolchain/build/snapshot';
import type { WithVariables } from '../../../toolchain/builder';
import type { Tool, Toolchain } from '../../../toolchain/types';
import { compileAll, type Job } from './compile';
import { sourcesDefining } from './debug-definitions';
import type { Library } from './libraries';
import { linkTool } from './link';
import type { RecipeContext, ToolName } from './recipe';
import { assertingTogether, keepsReleaseBuild } from './release-layout';
import { checkAgainstExisting } from './self-check';

/** Without assertions these ignore -debug, -debug-counter and -stats. */
const debugSupport = ['Debug', 'DebugCounter', 'Statistic'].map((name) => `llvm/lib/Support/${name}.cpp`);

interface SourceSelection {
  libraries: readonly Library[];
  /** The sources that the existing build compiles. */
  built: readonly string[];
  outdated: readonly string[];
  /** Set in a build for a debugger: the source whose variables it can show. */
  debugged?: string;
}

/** Builds our opt, and our llc where it has to differ from the existing one. */
export async function buildTools(libraries: readonly Library[], sources: Snapshot, context: RecipeContext) {
  const { recipe } = context;
  const selection = await select(libraries, sources, context);
  const hasOwnLlc =
    recipe.links.llc && (selection.outdated.length || libraries.some(({ part }) => part === 'back-end'));
  const wanted: ToolName[] = hasOwnLlc ? ['opt', 'llc'] : ['opt'];
  const behind = wanted.filter((tool) => tool !== (context.only ?? tool));
  const built: Toolchain['tools'] = {};
  for (const tool of wanted) if (!behind.includes(tool)) built[tool] = await buildTool(tool, selection, context);
  return { built, behind };
}

export async function buildWithVariables(
  { tool, source }: WithVariables,
  libraries: readonly Library[],
  sources: Snapshot,
  context: RecipeContext,
): Promise<string | undefined> {
  const selection = await select(libraries, sources, context);
  if (!context.recipe.links[tool] || !selection.built.includes(source)) return undefined;
  return (await buildTool(tool, { ...selection, debugged: source }, context)).path;
}

async function select(
  libraries: readonly Library[],
  sources: Snapshot,
  context: RecipeContext,
): Promise<SourceSelection> {
  const { recipe } = context;
  const edited = await recipe.outdatedSources(sources, context);
  const outdated = [...edited, ...(context.overlay?.sources ?? [])].filter(recipe.builds);
  return { libraries, built: Object.keys(sources).filter(recipe.builds), outdated };
}

async function buildTool(tool: ToolName, selection: SourceSelection, context: RecipeContext): Promise<Tool> {
  const { recipe, directory } = context;
  const helpersFile = join(directory, `debug-helpers-${tool}.json`);
  const helpers = readJson<string[]>(helpersFile) ?? [];
  for (;;) {
    const jobs = planJobs(tool, selection, [...debugSupport, ...helpers], context);
    await recipe.generate?.(
      jobs.map(({ source }) => source),
      context,
    );
    const objects = await compileAll(jobs, context);
    const objectsOf = (plain: boolean) => [
      ...new Set(objects.filter((_, index) => (jobs[index]!.mode === 'plain') === plain).flat()),
    ];
    const instrumented = selection.libraries.some(({ part }) => part === (tool === 'opt' ? 'middle-end' : 'back-end'));
    try {
      const linked = await linkTool(
        {
          tool,
          first: objectsOf(false),
          replacements: objectsOf(true),
          // A debugger needs no block map, and neither does the check of a patch.
          instrumented: instrumented && !selection.debugged && !context.overlay,
          assertions: tool === 'opt' || hasBackEndAssertions(instrumented, context),
          // An edit is meant to change what the compiler does.
          check: async (executable) =>
            selection.outdated.length ? undefined : checkAgainstExisting(tool, executable, context),
        },
        context,
      );
      return recipe.backEndAssertions === 'present' ? { ...linked, assertionsEverywhere: true } : linked;
    } catch (error) {
      if (!(error instanceof CompileFailure) || recipe.backEndAssertions === 'present') throw error;
      const asserting = new Set(jobs.flatMap(({ source, mode }) => (mode === 'plain' ? [] : [source])));
      const others = selection.built.filter((source) => !asserting.has(source) && !keepsReleaseBuild(source));
      const more = sourcesDefining(error.output, recipe.sourceRoot, others);
      if (!more.length) throw error;
      helpers.push(...more);
      await writeJson(helpersFile, helpers);
    }
  }
}

function hasBackEndAssertions(instrumented: boolean, { recipe }: RecipeContext): boolean {
  return recipe.backEndAssertions === 'present' || (instrumented && recipe.backEndAssertions === 'added');
}

function planJobs(
  tool: ToolName,
  selection: SourceSelection,
  withAssertions: string[],
  { recipe }: RecipeContext,
): Job[] {
  const modes = new Map<string, Job['mode']>();
  const add = (sources: readonly string[], mode: Job['mode']) => {
    for (const source of sources) if (!modes.has(source)) modes.set(source, mode);
  };
  for (const { folder, part } of selection.libraries) {
    // opt only asks the back end for costs, and starts faster without its coverage.
    if (tool === 'opt' && part === 'back-end') continue;
    // A target's assembly parser, disassembler and llvm-mca support take no part in compiling.
    const isWanted = (source: string) =>
      source.startsWith(`${folder}/`) &&
      !/\/(AsmParser|Disassembler|MCA)\//.test(source) &&
      (recipe.backEndAssertions === 'present' || !keepsReleaseBuild(source));
    add(selection.built.filter(isWanted), part);
  }
  const partners =
    recipe.backEndAssertions === 'present' ? [] : assertingTogether([...modes.keys(), ...withAssertions]);
  add(
    [...withAssertions, ...partners].filter((source) => selection.built.includes(source)),
    'assertions',
  );
  const isForTool = (source: string) => source.startsWith('llvm/lib/') || source.startsWith(`llvm/tools/${tool}/`);
  add([...selection.outdated.filter(isForTool), ...recipe.links[tool]!.sources], 'plain');
  if (selection.debugged) add([selection.debugged], 'plain');
  return [...modes].map(([source, mode]) => ({ source, mode, variables: source === selection.debugged }));
}
