// Measures the code that one pass of GCC runs on one function.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Judge } from '../../analysis/judges/judge';
import { firstFailing } from '../../analysis/search/first-failing';
import type { CodeMap, Coverage } from '../../toolchain/coverage/types';
import { dumpFlags, Dumps } from './dumps';
import { isOptional } from './passes';
import type { GccStep } from './pipeline';
import type { GccStage } from './stage';

/** GCC asks this function before each pass whether `-fenable-` or `-fdisable-` names it. */
const gateOverride = 'is_pass_explicitly_enabled_or_disabled';

/**
 * The blocks that each pass runs on the one function where the failure needs it. Unlike a difference of two runs,
 * this has what the pass shares with others, and nothing of what its changes lead later passes to do.
 */
export async function runsOfPasses(stage: GccStage, passes: readonly GccStep[], judge: Judge) {
  if (stage.probe?.slow !== false || passes.length === 0) return [];
  const { scratch, runner } = stage.setup.cc1.context.session;
  const directory = scratch.freshDirectory();
  const { blockLimit } = judge;
  await stage.compile({ extraArgs: dumpFlags(directory), probe: { blockLimit } });
  const dumps = new Dumps(directory);
  const functions = passes.map(({ name }) => dumps.functionsOf(name));
  rmSync(directory, { recursive: true, force: true });

  const runs = await runner.map(passes, async (pass, index) => {
    const name = await neededFunction(stage, pass, functions[index]!, judge);
    const blocks = await (name === undefined
      ? blocksOnlyWith(stage, pass, blockLimit)
      : blocksOfRun(stage, pass, name, blockLimit));
    return blocks ? [{ step: pass.id, blocks }] : [];
  });
  return runs.flat();
}

/** An inter-procedural pass has no one run: it summarises early, decides later, and changes each function last. */
async function blocksOnlyWith(stage: GccStage, pass: GccStep, blockLimit: number | undefined) {
  const others = stage.steps.map(({ id }) => id).filter((id) => id !== pass.id);
  const probe = { coverage: true, blockLimit };
  const [withIt, without] = await Promise.all([stage.compile({ probe }), stage.compile({ steps: others, probe })]);
  const anyway = new Set(without.coverage?.blocks);
  return withIt.coverage?.blocks.filter((block) => !anyway.has(block));
}

async function neededFunction(stage: GccStage, pass: GccStep, names: string[], judge: Judge) {
  // A pass that cannot be left out is only of interest where it crashes, which is in its last function.
  if (names.length <= 1 || !isOptional(pass.name)) return names.at(-1);
  const count = await firstFailing(names.length, async (count) => {
    const extraArgs = stage.setup.pipeline
      .optionsWithout(({ id }) => id === pass.id)
      .map((option) => `${option}=${names.slice(count).join()}`);
    return (await judge.trial(stage, { extraArgs })).outcome === 'fail';
  });
  return names[count - 1];
}

/** Naming the function for this pass and for the next makes one block of GCC run at the start and at the end. */
async function blocksOfRun(stage: GccStage, pass: GccStep, name: string, blockLimit: number | undefined) {
  const next = stage.setup.pipeline.passAfter(pass.name);
  const extraArgs = [`-fenable-${pass.name}=${name}`, ...(next ? [`-fdisable-${next}=${name}`] : [])];
  const measure = async (blockLimit: number | undefined) =>
    (await stage.compile({ extraArgs, probe: { coverage: true, blockLimit } })).coverage;

  const whole = await measure(blockLimit);
  const marker = whole && markerIn(whole, stage.probe!.map, stage.setup.cc1.context.toolchain.sourceRoot!);
  if (marker === undefined || !whole?.timing) return undefined;
  const [start, end] = [whole.timing.first[marker]!, whole.timing.last[marker]!];
  // A crash or a hang in the pass leaves no second mark.
  const upToEnd = end > start ? await measure(end) : whole;
  const isOfPass = (block: number) => stage.probe!.map.locate(block)?.function.name !== gateOverride;
  return upToEnd?.blocks.filter((block, index) => upToEnd.timing!.last[index]! >= start && isOfPass(block));
}

/** The position in the coverage of the block that answers "yes, by name". The answer by number comes before it. */
function markerIn({ blocks }: Coverage, map: CodeMap, sourceRoot: string): number | undefined {
  const candidates = Array.from(blocks.keys()).filter((at) => map.locate(blocks[at]!)?.function.name === gateOverride);
  const owner = candidates.length ? map.locate(blocks[candidates[0]!]!)!.function : undefined;
  if (!owner) return undefined;
  const lines = readFileSync(join(sourceRoot, owner.path), 'latin1').split('\n').slice(0, owner.endLine);
  const line = lines.findLastIndex((text) => text.includes('return true;')) + 1;
  return candidates.find((at) => map.locate(blocks[at]!)!.line === line);
}
