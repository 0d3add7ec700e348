// Decides which sources each component's tool recompiles, and builds the tools.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from '../../../base/storage/cache';
import type { ComponentSource, WithVariables } from '../../../toolchain/builder';
import { CompileFailure } from '../../../toolchain/compile-errors';
import type { Toolchain } from '../../../toolchain/types';
import { canAssert, compileAll, type Job } from './compile';
import { holds, isWithin } from './libraries';
import { linkTool } from './link';
import type { RecipeContext } from './recipe';
import { assertingTogether, keepsReleaseBuild } from './release-layout';

/** Without assertions these ignore -debug, -debug-counter and -stats. */
const debugSupport = ['Debug', 'DebugCounter', 'Statistic'].map((name) => `llvm/lib/Support/${name}.cpp`);

interface SourceSelection {
  /** The sources that the existing build compiles. */
  built: readonly string[];
  outdated: readonly string[];
  /** Set in a build for a debugger: the source whose variables it can show. */
  debugged?: string;
}

const isInstrumented = (component: ComponentSource, { libraries }: RecipeContext) =>
  libraries.some((library) => library.component === component);

const isSourceOf =
  ({ sourceFolders }: ComponentSource) =>
  (source: string) =>
    sourceFolders.some((folder) => isWithin(folder, source));

/** Builds each tool that has to differ from the existing one. Those that are not wanted are left `behind`. */
export async function buildTools(context: RecipeContext, isWanted = (tool: string) => tool === (context.only ?? tool)) {
  const selection = await select(context);
  const built: Toolchain['tools'] = {};
  const behind: string[] = [];
  for (const component of context.components.filter(({ tool }) => context.recipe.links[tool])) {
    const { tool, isPrimary } = component;
    const isOurs = isPrimary ? context.libraries.length > 0 : isInstrumented(component, context);
    if (!isOurs && !selection.outdated.some(isSourceOf(component))) continue;
    if (isWanted(tool)) built[tool] = await buildTool(component, selection, context);
    else behind.push(tool);
  }
  return { built, behind };
}

export async function buildWithVariables({ tool, source }: WithVariables, context: RecipeContext) {
  const selection = await select(context);
  const component = context.components.find((it) => it.tool === tool);
  if (!component || !context.recipe.links[tool] || !selection.built.includes(source)) return undefined;
  return (await buildTool(component, { ...selection, debugged: source }, context)).path;
}

async function select(context: RecipeContext): Promise<SourceSelection> {
  const { recipe, sources, overlay, undone } = context;
  const replaced = (overlay ?? undone)?.sources ?? [];
  const outdated = [...(await recipe.outdatedSources(context)), ...replaced].filter(recipe.builds);
  return { built: Object.keys(sources).filter(recipe.builds), outdated };
}

async function buildTool(component: ComponentSource, selection: SourceSelection, context: RecipeContext) {
  const { recipe, directory } = context;
  const helpersFile = join(directory, `debug-helpers-${component.tool}.json`);
  const helpers = readJson<string[]>(helpersFile) ?? [];
  for (;;) {
    const jobs = planJobs(component, selection, helpers, context);
    await recipe.generate?.(jobs, context);
    const objects = await compileAll(jobs, context);
    const objectsOf = (plain: boolean) => [
      ...new Set(objects.filter((_, index) => (jobs[index]!.mode === 'plain') === plain).flat()),
    ];
    const instrumented = isInstrumented(component, context);
    const isAsserting = recipe.backEndAssertions === 'present';
    const plan = {
      component,
      first: objectsOf(false),
      replacements: objectsOf(true),
      // A debugger needs no block map, and neither does the check of a patch.
      instrumented: instrumented && !selection.debugged && !context.overlay,
      assertions: isAsserting || !component.assertionsNeedDump || (instrumented && canAssert(component, recipe)),
      matchesExisting: !selection.outdated.some(isSourceOf(component)),
      forDebugger: !!selection.debugged,
    };
    try {
      const linked = await linkTool(plan, context);
      return isAsserting ? { ...linked, assertionsEverywhere: true } : linked;
    } catch (error) {
      if (!(error instanceof CompileFailure) || isAsserting) throw error;
      const asserting = new Set(jobs.flatMap(({ source, mode }) => (mode === 'plain' ? [] : [source])));
      const others = selection.built.filter((source) => !asserting.has(source) && !keepsReleaseBuild(source));
      const more = sourcesDefining(error.output, recipe.sourceRoot, others);
      if (!more.length) throw error;
      helpers.push(...more);
      await writeJson(helpersFile, helpers);
    }
  }
}

function planJobs(
  component: ComponentSource,
  selection: SourceSelection,
  helpers: string[],
  context: RecipeContext,
): Job[] {
  const { recipe, libraries } = context;
  const withAssertions = [...debugSupport, ...helpers];
  const modes = new Map<string, Job['mode']>();
  const add = (sources: readonly string[], mode: Job['mode']) => {
    for (const source of sources) if (!modes.has(source)) modes.set(source, mode);
  };
  for (const library of libraries) {
    const owner = library.component;
    if (owner !== component && !component.alsoCovers?.includes(owner.name)) continue;
    // A target's assembly parser, disassembler and llvm-mca support take no part in compiling.
    const isWanted = (source: string) =>
      holds(library, source) &&
      !/\/Target\/.*\/(AsmParser|Disassembler|MCA)\//.test(source) &&
      (recipe.backEndAssertions === 'present' || !keepsReleaseBuild(source));
    add(selection.built.filter(isWanted), owner);
  }
  const partners =
    recipe.backEndAssertions === 'present' ? [] : assertingTogether([...modes.keys(), ...withAssertions]);
  const asserting = [...withAssertions, ...partners].filter((source) => selection.built.includes(source));
  add(asserting, 'assertions');

  add([...selection.outdated.filter(isSourceOf(component)), ...recipe.links[component.tool]!.sources], 'plain');
  if (selection.debugged) add([selection.debugged], 'plain');
  return [...modes].map(([source, mode]) => ({ source, mode, variables: source === selection.debugged }));
}

/**
 * Code with assertions calls helpers such as `Value::dump`, which a release build leaves out. Given a failed link's
 * output, this finds the sources that seem to define what is missing.
 */
export function sourcesDefining(linkerOutput: string, sourceRoot: string, sources: readonly string[]): string[] {
  // ld.lld: error: undefined symbol: llvm::Value::dump() const
  const symbols = [...linkerOutput.matchAll(/undefined (?:hidden )?symbol: (?:llvm::)?([\w:]+)/g)];
  const names = new Set(symbols.map(([, name]) => name!.split('::').slice(-2).join('::')));
  if (!names.size) return [];
  // A definition starts at the left margin, unlike a call.
  const definition = new RegExp(`^(?:\\w.*[ *&:])?(?:${[...names].join('|')})\\b`, 'm');
  return sources.filter((source) => {
    const text = readFileSync(join(sourceRoot, source), 'latin1');
    return text.includes('NDEBUG') && definition.test(text);
  });
}
