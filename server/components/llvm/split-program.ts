// Narrows a program that goes wrong to the functions whose optimisation does it.
import { once } from 'lodash-es';
import type { Judge } from '../../analysis/judges/judge';
import { checkOptimisedProgram } from '../../analysis/judges/refinement/programs';
import { fewestWorthNarrowing, guiltyFunctions } from '../../analysis/search/narrow-program';
import type { Chain, Narrowed, Standalone } from '../../analysis/stages/types';
import type { IrFunction } from '../../ir/model';
import { SplitModule } from '../../ir/split';
import { OptStage } from '../llvm-opt/stage';
import { capturedCall } from './capture';
import { objectOf } from './link';
import type { Context } from './tools';

/** The chain for other IR, under the same flags. */
type Reopen = (ir: string, context: Context) => Promise<Chain>;

/** The other functions are translated once without optimisation, and each trial links with that object. */
export async function splitProgram(stage: OptStage, reopen: Reopen, judge: Judge): Promise<Narrowed | undefined> {
  const { toolchain, session, linkedWith, linkFlags } = stage.setup;
  const split = new SplitModule(stage.input);
  const { functions } = split;
  if (functions.length < fewestWorthNarrowing && !judge.isSlow) return undefined;
  const others = (await linkedWith?.()) ?? [];
  const rest = await objectOf(
    split.rest(),
    '.ll',
    [...linkFlags, ...others.filter((it) => /^-fPI[CE]$/.test(it))],
    stage.setup,
  );
  if (!rest) return undefined;
  const context = { toolchain, session, linkedWith: async () => [rest, ...others] };
  const quicker = { ...context, toolchain: (await session.compilers.uninstrumented(toolchain)) ?? toolchain };
  const failsWith = async (chosen: IrFunction[], tools: Context) =>
    (await judge.trial((await reopen(split.part(chosen), tools)).whole, {})).outcome === 'fail';
  const search = (tools: Context) => guiltyFunctions(functions, (chosen) => failsWith(chosen, tools), session);
  // The user's edits are only in the instrumented tools.
  const chosen = await search(toolchain.baseline && stage.probe ? context : quicker);
  if (!chosen) return undefined;
  // Printing drops the types, attributes and metadata of the rest.
  const { output: part } = await stage.compile({ input: split.part(chosen), steps: [] });
  const chain = part === undefined ? undefined : await reopen(part, context);
  if (!chain || (await judge.trial(chain.whole, {})).outcome !== 'fail') return undefined;

  const standalone = once(async (): Promise<Standalone | undefined> => {
    const text = await capturedCall(stage.with(context, part!), chosen.at(-1)!.name, judge);
    if (text === undefined) return undefined;
    const alone = stage.with({ linkedWith: undefined, referenceIr: undefined }, text);
    const { output } = await alone.compile({});
    const checked = output === undefined ? undefined : await checkOptimisedProgram(alone, output, session);
    if (!checked || !('judge' in checked)) return undefined;
    const level = alone.setup.level && alone.setup.level !== '-O0' ? [[alone.setup.level, ...alone.setup.flags]] : [];
    const args = [...level, alone.replay().args.filter((arg) => arg !== '-S')];
    return { text, language: 'll', compiler: 'opt', args, confirmed: { stage: alone, judge: checked.judge } };
  });
  return { chain, functions: chosen.map(({ name }) => name.slice(1)), standalone };
}
