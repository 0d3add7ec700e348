// Chooses a sample of GCC's regression tests.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RegressionTests } from '../../analysis/stages/types';
import type { Command } from '../../base/process/runner';
import { sha256 } from '../../base/storage/cache';
import { Cc1, type Context } from './cc1';
import { gccComponent } from './component';

/** Counted rather than timed, so that every machine takes the same sample. */
const suites = [
  { folder: 'gcc.c-torture/execute', tests: 110, levels: ['-O2', '-O3', '-Os', '-O1'] },
  { folder: 'gcc.dg/torture', tests: 110, levels: ['-O3', '-O2', '-Os'] },
  { folder: 'gcc.dg/tree-ssa', tests: 90, levels: ['-O2', '-O3'] },
  { folder: 'gcc.dg/vect', tests: 75, levels: ['-O3'] },
  { folder: 'gcc.dg/ipa', tests: 15, levels: ['-O2', '-O3'] },
];
const largestTestBytes = 3000;

// /* { dg-options "-O2 -ffast-math -fdump-tree-optimized" } */
const optionsComment = /\{ *dg-(?:additional-)?options +"([^"]*)" *\}/g;
/** Options that choose optimisations. The others may write files, or belong to another processor. */
const optimisationFlag = /^(-O\w*|--param=.*|-f(?!dump|opt-info|plugin|profile|auto-profile|lto|compare-debug|test-coverage|stack-usage|callgraph|save)[\w=-]+)$/; // prettier-ignore

/** One sample of GCC's torture and optimiser tests serves every pass, as each test runs the whole pipeline. */
export function tortureTests(context: Context): RegressionTests | undefined {
  const { sourceRoot } = context.toolchain;
  if (sourceRoot === undefined) return undefined;
  const root = join(sourceRoot, gccComponent.testFolders[0]!);
  return {
    name: 'torture and optimiser',
    version: 1,
    // Setting up the target alone takes some 20 million.
    blockLimit: 150_000_000,
    async commands() {
      const cc1 = await Cc1.open([], { ...context, reproducer: { ...context.reproducer, language: 'c' } });
      const bySuite = suites.map(({ folder, tests, levels }) =>
        sampleOf(join(root, folder), tests).map((path, index) => {
          const model = folder.endsWith('vect') ? ['-fno-vect-cost-model'] : [];
          // Or the code of the verifiers would be rare.
          const checks = index % 5 === 0 ? ['-fchecking'] : [];
          return cc1.commandOnFile(path, [levels[index % levels.length]!, ...model, ...checks, ...flagsOf(path)]);
        }),
      );
      const access = { readable: [root] };
      return interleaved(bySuite).map((command) => ({ ...command, access }));
    },
  };
}

function sampleOf(folder: string, count: number): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.c') && statSync(join(folder, name)).size <= largestTestBytes)
    .map((name) => ({ name, key: sha256(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .slice(0, count)
    .map(({ name }) => join(folder, name));
}

function flagsOf(path: string): string[] {
  const options = [...readFileSync(path, 'latin1').matchAll(optionsComment)].map((match) => match[1]).join(' ');
  return options
    .replaceAll('--param ', '--param=')
    .split(/\s+/)
    .filter((flag) => optimisationFlag.test(flag));
}

/** A slow coverage build runs only the first few, which should still come from every suite. */
function interleaved(lists: Command[][]): Command[] {
  const longest = Math.max(...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list[index] ?? [])).flat();
}
