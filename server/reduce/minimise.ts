import { countLines, withoutOrigin } from '../ir/text';
import { reduceFully } from '../compilers/llvm/llvm-reduce';
import { LlvmTool, type Context } from '../compilers/llvm/tools';
import { withoutAliasTypes } from '../judges/refinement/alive-tv';
import { tidyingEdits, withoutAttributeGroups, withoutTriple } from './ir-text';
import type { Judge } from './judges';
import { shortenCommand } from './shorter-commands';
import type { Runnable, TestCase } from './test-case';

/** What each stage of a reduction works with. Every stage takes a failing case and returns one. */
export interface Workbench extends Context {
  runnable: Runnable;
  judge: Judge;
}

const fails = async (test: TestCase, { runnable, judge }: Workbench) =>
  (await judge(runnable.subjectFor(test))) !== undefined;

async function tryEdit(ir: string, test: TestCase, bench: Workbench): Promise<TestCase> {
  return ir !== test.ir && (await fails({ ...test, ir }, bench)) ? { ...test, ir } : test;
}

async function reduceIr(test: TestCase, bench: Workbench): Promise<TestCase> {
  return { ...test, ir: await reduceFully(test.ir, (ir) => fails({ ...test, ir }, bench), bench) };
}

/** Smaller IR may need fewer passes, and fewer passes may need less IR. */
export async function minimise(start: TestCase, bench: Workbench): Promise<TestCase> {
  const passCount = (test: TestCase) => bench.runnable.passesOf(test).length;
  const reduced = await reduceIr(await simplify(start, bench), bench);
  bench.session.host.progress({ stage: 'Shortening the command' });
  const shortened = {
    ...reduced,
    args: await shortenCommand(reduced.args, (args) => fails({ ...reduced, args }, bench)),
  };
  return passCount(shortened) < passCount(reduced) ? minimise(shortened, bench) : tidy(shortened, bench);
}

// They take out at a stroke what llvm-reduce cannot, such as a value's trip through memory.
const simplifyingPasses = ['sroa', 'early-cse', 'instsimplify', 'simplifycfg'];

async function simplify(test: TestCase, bench: Workbench): Promise<TestCase> {
  for (const edit of [withoutAliasTypes, withoutAttributeGroups]) test = await tryEdit(edit(test.ir), test, bench);
  for (const pass of simplifyingPasses) {
    const ir = await afterPass(pass, test, bench);
    if (countLines(ir) < countLines(test.ir)) test = await tryEdit(ir, test, bench);
  }
  return test;
}

/** The IR as it was, where the pass fails on it. */
async function afterPass(pass: string, { ir }: TestCase, bench: Workbench): Promise<string> {
  const opt = await LlvmTool.open('opt', bench);
  const { output } = await opt.run(opt.command([`-passes=${pass}`, '-S', bench.session.scratch.store(ir, '.ll')]));
  return withoutOrigin(output ?? ir);
}

async function tidy(test: TestCase, bench: Workbench): Promise<TestCase> {
  // LLVM's tests name their values, so that lines can be added without renumbering.
  test = await tryEdit(await afterPass('instnamer', test, bench), test, bench);
  // Without a triple, llc compiles for whichever machine runs the test.
  for (const edit of bench.runnable.tool === 'opt' ? [withoutTriple, ...tidyingEdits] : tidyingEdits) {
    test = await tryEdit(edit(test.ir), test, bench);
  }
  return test;
}
