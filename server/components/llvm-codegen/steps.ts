// Lists the passes of llc, and the flags that leave each one out.
import type { StepInfo } from '../../analysis/stages/types';
import { passRuns } from '../llvm/counters';
import { parsePipeline, stepsOf } from '../llvm/pipeline';
import type { LlvmTool } from '../llvm/tools';
import { canDisableByName, hasOption } from '../llvm/versions/abilities';
import { ownSkipFlags } from '../llvm/versions/skip-flags';
import { type Phase, isDagSelection, stepsOfPhases } from './isel/phases';

export interface CodegenStep extends StepInfo {
  /** As the old pass manager's stack dumps word it. */
  description: string;
  /** Absent for a step that always runs. */
  skipFlags?: string[];
  /** Present for a step inside SelectionDAG's selector. */
  phase?: Phase;
}

interface ListedPass {
  name: string;
  description: string;
  isOnMachineCode: boolean;
}

/** A run of `llc` on a small function, for the target of the real input. */
export interface SampleRun {
  llc: LlvmTool;
  flags: string[];
  path: string;
  target: string | undefined;
}

const disableByName = '-opt-disable=';

export function isInstructionSelection({ name, description }: Pick<CodegenStep, 'name' | 'description'>): boolean {
  return /(?<!finalize)-isel$/.test(name) || /Instruction ?Select/.test(description);
}

/** Stack dumps and `-opt-bisect-limit` call a pass by its name or by its description, by release and kind of pass. */
export const isCalled = (pass: Pick<CodegenStep, 'name' | 'description'>, wording: string | undefined) =>
  pass.name === wording || pass.description === wording;

/** `llc` heeds no `-opt-bisect-limit` together with such a flag. */
export const stopsBisection = (flag: string) => flag.startsWith(disableByName);

/** The passes that `llc` runs with these flags. A pass that runs twice is one step. */
export async function listCodegenSteps(
  sample: SampleRun,
  firstId: number,
  withPhases: boolean,
): Promise<CodegenStep[]> {
  const [passes, bisected] = await Promise.all([listPasses(sample), passesToDisableByName(sample)]);
  const steps: CodegenStep[] = [];
  for (const pass of passes) {
    const { name, description, isOnMachineCode } = pass;
    if (name === 'verify' || steps.some((step) => step.name === name)) continue;
    const wording = isInstructionSelection(pass) ? undefined : bisected.find((each) => isCalled(pass, each));
    const skipFlags = (await usableSkipFlags(pass, sample)) ?? (wording ? [disableByName + wording] : undefined);
    const nesting = ['codegen', isOnMachineCode ? 'machine-function' : 'function'];
    const id = firstId + steps.length;
    steps.push({ id, name, text: description, description, nesting, required: !skipFlags, skipFlags });
    if (withPhases && isDagSelection({ name })) steps.push(...stepsOfPhases(steps.at(-1)!));
  }
  return steps;
}

const runSample = ({ llc, flags, path }: SampleRun, flag: string) => llc.list([...flags, flag, path, '-o', '-']);

async function listPasses(sample: SampleRun): Promise<ListedPass[]> {
  const { stderr } = (await runSample(sample, '-print-after-all')).process;
  // ; *** IR Dump After MachineSinkingPass on sample ***
  if (/^; \*\*\* IR Dump After \w+ on sample/m.test(stderr)) return passesOfNewManager(sample);
  // # *** IR Dump After Machine code sinking (machine-sink) ***:
  return [...stderr.matchAll(/^(# )?\*\*\* IR Dump After (.*) \(([\w-]+)\) \*\*\*/gm)].map((match) => ({
    name: match[3]!,
    description: match[2]!,
    isOnMachineCode: match[1] !== undefined,
  }));
}

/** Its dumps name classes, but it can print its pipeline. */
async function passesOfNewManager(sample: SampleRun): Promise<ListedPass[]> {
  const printed = (await runSample(sample, '-print-pipeline-passes')).output ?? '';
  return stepsOf(parsePipeline(printed.trim().split('\n')[0]!))
    .filter(({ name }) => !/^(require|invalidate)</.test(name))
    .map(({ name, nesting }) => ({ name, description: name, isOnMachineCode: nesting.includes('machine-function') }));
}

async function passesToDisableByName(sample: SampleRun): Promise<string[]> {
  const isUsable = (await canDisableByName(sample.llc)) && !sample.flags.some((flag) => /^--?opt-bisect/.test(flag));
  return isUsable ? passRuns(await runSample(sample, '-opt-bisect-limit=-1')) : [];
}

async function usableSkipFlags(pass: ListedPass, { llc, flags, target }: SampleRun): Promise<string[] | undefined> {
  // The new pass manager, whose passes have no descriptions, ignores many of these flags.
  const skipFlags = pass.description === pass.name ? undefined : ownSkipFlags(pass.name, target);
  for (const flag of skipFlags ?? []) {
    const isGiven = flags.some((own) => own.includes(flag.replace(/=.*/, '')));
    if (isGiven || !(await hasOption(llc, flag))) return undefined;
  }
  return skipFlags;
}
