// Handles the flags with which llc starts or stops midway, and MIR that does not suit them.
import { refusal } from '../../analysis/stages/refusal';
import { errorOf } from '../../base/diagnostics/errors';
import { hasMachineCode, hasVirtualRegisters, irIn } from '../../ir/mir';
import { tripleIn } from '../../ir/text';
import type { LlcStage } from '../llvm-codegen/stage';
import type { CodegenStep, SampleRun } from '../llvm-codegen/steps';
import { runningPass } from './crash';
import { parsePipeline, printPipeline, stepsOf } from './pipeline';
import { sampleFunction } from './versions/abilities';

/** Separates the options of these names, as `-name=value` or `-name value`, from the others. */
function take(flags: readonly string[], names: RegExp) {
  const taken: { name: string; value: string }[] = [];
  const others: string[] = [];
  for (let at = 0; at < flags.length; at++) {
    const [, name = '', value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(flags[at]!) ?? [];
    if (names.test(name)) taken.push({ name, value: value ?? flags[++at] ?? '' });
    else others.push(flags[at]!);
  }
  return { taken, others };
}

const naming = /^(run-pass|passes|p)$/;
const starting = /^start-(before|after)$/;
// And `-x`, which would not suit a sample.
const choosingPasses = /^(run-pass|passes|p|(start|stop)-(before|after)|x)$/;
const has = (flags: readonly string[], names: RegExp) => take(flags, names).taken.length > 0;

/** The passes that `-run-pass` or `-passes` names. Undefined where `llc` runs its own pipeline. */
function namedPasses(flags: readonly string[]) {
  const { taken, others } = take(flags, naming);
  const text = taken.flatMap(({ value }) => (value === 'none' ? [] : value)).join(',');
  return taken[0] && { option: taken[0].name, pipeline: parsePipeline(text), others };
}

export const startsMidway = (flags: readonly string[]) => has(flags, starting);

export const writesMir = (flags: readonly string[]) => has(flags, naming) || has(flags, /^stop-(before|after)$/);

export function stepsOfNamedPasses(flags: readonly string[], firstId: number): CodegenStep[] | undefined {
  const named = namedPasses(flags);
  return (
    named &&
    stepsOf(named.pipeline).map((step) => ({
      ...step,
      id: firstId + step.id,
      description: step.name,
      nesting: ['codegen', 'machine-function'],
      // Leaving the verifier out fixes nothing, and it must not be blamed for what it finds.
      required: /verif/.test(step.name),
    }))
  );
}

/** The flags with only the named passes at these places. Other commands stay as they are. */
export function withNamedPasses(flags: readonly string[], places: readonly number[]): string[] {
  const named = namedPasses(flags);
  if (!named) return [...flags];
  const text = printPipeline(named.pipeline, new Set(places));
  return [text ? `-${named.option}=${text}` : '-run-pass=none', ...named.others];
}

/** The same target, and no passes. */
export const printingMir = (flags: readonly string[]) => [...take(flags, choosingPasses).others, '-run-pass=none'];

/** A pipeline that starts midway needs a sample that has come so far. */
export async function sampleAtStart(sample: SampleRun, store: (mir: string) => string): Promise<SampleRun> {
  const { llc, flags, path } = sample;
  const [start] = take(flags, starting).taken;
  const stop = start && `-${start.name.replace('start', 'stop')}=${start.value}`;
  const mir =
    stop && (await llc.run(llc.command([...take(flags, choosingPasses).others, stop, path, '-o', '-']))).output;
  return { ...sample, flags: take(flags, /^x$/).others, path: mir ? store(mir) : path };
}

/** The pass after which the machine verifier first complains, by its description. */
export function passBeforeVerifier(stderr: string): string | undefined {
  return stderr.includes('*** Bad machine code') ? /^# After (.*)/m.exec(stderr)?.[1] : undefined;
}

/** `llc` aborts on MIR that is wrong from the start, just as it does on a bug of its own. */
export async function refuseFaultyMir(stage: LlcStage, name: string): Promise<void> {
  const { flags, session } = stage.setup;

  if (hasMachineCode(stage.input) && !has(flags, naming) && !startsMidway(flags)) {
    throw errorOf('mir-needs-start', { name }).offering('edit-command');
  }
  const compiled = await stage.compile({ timeoutSeconds: Math.min(session.timeoutSeconds, 2) });
  const { stderr } = compiled.process;
  const unmet = /^MachineFunctionProperties required by.*\n.*\n.*/m.exec(stderr)?.[0];
  const early = runningPass(stderr) && !stage.assertions && (await isBeforeAllocation(stage));
  if (unmet || early) throw errorOf('mir-misplaced', { name, unmet }).offering('edit-command');
  if (compiled.crash?.cause === 'signal' || runningPass(stderr)) return;
  const complaint = /^\*\*\* Bad machine code.*(\n- .*)*/m.exec(stderr)?.[0].replace(/ +\(0x\w+\)/, '');
  if (complaint && !passBeforeVerifier(stderr)) {
    throw errorOf('mir-invalid', { name, complaint }).offering('edit-command');
  }
  if (/^LLVM ERROR: .*(not registered|pass that is not run|specified!)/m.test(stderr)) {
    throw refusal('llc', name, compiled, session);
  }
}

/** Whether the input has virtual registers where a sample has none left. Without assertions, `llc` does not check. */
async function isBeforeAllocation({ input, steps, setup: { llc, flags, session } }: LlcStage): Promise<boolean> {
  if (!hasVirtualRegisters(input) || !steps[0]) return false;
  const triple = tripleIn(irIn(input));
  const path = session.scratch.store((triple ? `target triple = "${triple}"` : '') + sampleFunction, '.ll');
  const { others } = take(flags, choosingPasses);
  const { process } = await llc.run(llc.command([...others, `-print-before=${steps[0].name}`, path, '-o', '-']));
  // # Machine code for function sample: NoPHIs, TracksLiveness, NoVRegs
  return /^# Machine code for .*/m.exec(process.stderr)?.[0].includes('NoVRegs') ?? false;
}
