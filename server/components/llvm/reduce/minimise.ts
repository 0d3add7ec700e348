// Reduces the IR and the command of a test in turn.
import type { FailureCheck } from '../../../analysis/reduce/failure-checks';
import { irIn, isMir, machineFunctionsIn, tidyingMirEdits, withoutMachineFunction } from '../../../ir/mir';
import {
  countLines,
  tripleIn,
  withoutAliasTypes,
  withoutAttributeGroups,
  withoutComments,
  withoutDataLayout,
  withoutOrigin,
  withoutTriple,
  withoutUseListOrders,
} from '../../../ir/text';
import { printingMir } from '../mir';
import { LlvmTool, type Context } from '../tools';
import { tripleOf } from '../versions/targets';
import type { LitTest, LitTool } from './lit-test';
import { reduceFully } from './llvm-reduce';
import { shortenCommand } from './shorter-commands';

/** What each step of a reduction works with. Every step takes a failing test and returns one. */
export interface Reducer extends Context {
  litTool: LitTool;
  check: FailureCheck;
  /** Is told of each test that fails. The latest is the best so far. */
  keep(test: LitTest): void;
}

async function fails(test: LitTest, { litTool, check, keep }: Reducer): Promise<boolean> {
  const failure = await check(litTool.stageFor(test));
  if (failure !== undefined) keep(test);
  return failure !== undefined;
}

async function tryEdit(ir: string, test: LitTest, reducer: Reducer): Promise<LitTest> {
  return ir !== test.ir && (await fails({ ...test, ir }, reducer)) ? { ...test, ir } : test;
}

async function reduceIr(test: LitTest, reducer: Reducer): Promise<LitTest> {
  return { ...test, ...(await reduceFully(test.ir, (ir) => fails({ ...test, ir }, reducer), reducer, test.args)) };
}

/** Smaller IR may need fewer passes, and fewer passes may need less IR. */
export async function minimise(start: LitTest, reducer: Reducer): Promise<LitTest> {
  if (isMir(start.ir)) return minimiseMir(start, reducer);
  const passCount = (test: LitTest) => reducer.litTool.passesOf(test).length;
  const reduced = await reduceIr(await simplify(start, reducer), reducer);
  reducer.session.host.progress({ stage: 'Shortening the command' });
  const shortened = {
    ...reduced,
    args: await shortenCommand(reduced.args, (args) => fails({ ...reduced, args }, reducer)),
  };
  return passCount(shortened) < passCount(reduced) ? minimise(shortened, reducer) : tidy(shortened, reducer);
}

/** `opt` cannot read MIR, so `llc` tidies it: it leaves out what the parser can work out for itself. */
async function minimiseMir(start: LitTest, reducer: Reducer): Promise<LitTest> {
  let test = start;
  // llvm-reduce only empties machine functions.
  for (const name of machineFunctionsIn(start.ir))
    test = await tryEdit(withoutMachineFunction(test.ir, name), test, reducer);
  test = await reduceIr(test, reducer);
  test = { ...test, args: await shortenCommand(test.args, (args) => fails({ ...test, args }, reducer)) };
  const printing = { ...test, args: [...printingMir(test.args), '-simplify-mir'] };
  const { output = test.ir } = await reducer.litTool.stageFor(printing).compile({});
  test = await tryEdit(output, test, reducer);
  // The IR may be all that names the target.
  const triple = tripleOf('', test.args) ? undefined : tripleIn(irIn(test.ir));
  if (triple) test = { ...test, args: [`-mtriple=${triple}`, ...test.args] };
  for (const edit of tidyingMirEdits) test = await tryEdit(edit(test.ir), test, reducer);
  return test;
}

// They take out at a stroke what llvm-reduce cannot, such as a value's trip through memory.
const simplifyingPasses = ['sroa', 'early-cse', 'instsimplify', 'simplifycfg'];

async function simplify(test: LitTest, reducer: Reducer): Promise<LitTest> {
  for (const edit of [withoutAliasTypes, withoutAttributeGroups]) test = await tryEdit(edit(test.ir), test, reducer);
  for (const pass of simplifyingPasses) {
    const ir = await afterPass(pass, test, reducer);
    if (countLines(ir) < countLines(test.ir)) test = await tryEdit(ir, test, reducer);
  }
  return test;
}

/** The IR as it was, where the pass fails on it. */
async function afterPass(pass: string, { ir }: LitTest, reducer: Reducer): Promise<string> {
  const opt = await LlvmTool.open('opt', reducer);
  const { output } = await opt.run(opt.command([`-passes=${pass}`, '-S', reducer.session.scratch.store(ir, '.ll')]));
  return withoutOrigin(output ?? ir);
}

/** Edits that llvm-reduce does not make, and a maintainer would. Any of them may lose the failure. */
const tidyingEdits = [withoutUseListOrders, withoutDataLayout, withoutComments];

async function tidy(test: LitTest, reducer: Reducer): Promise<LitTest> {
  // LLVM's tests name their values, so that lines can be added without renumbering.
  test = await tryEdit(await afterPass('instnamer', test, reducer), test, reducer);
  // Without a triple, llc compiles for whichever machine runs the test.
  for (const edit of reducer.litTool.tool === 'opt' ? [withoutTriple, ...tidyingEdits] : tidyingEdits) {
    test = await tryEdit(edit(test.ir), test, reducer);
  }
  return test;
}
