// Finds out which passes the flags of opt run.
import { isRefusal } from '../../analysis/stages/refusal';
import type { StepInfo } from '../../analysis/stages/types';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { parsePipeline, printPipeline, stepsOf, type PipelineNode } from './pipeline';
import type { LlvmTool } from './tools';
import { refusesSizeLevel, withoutSizeLevel, withWrappersOpened } from './versions/pipelines';

/** The passes of an `opt` command, and the flags that run any subset of them. */
export interface PassSequence {
  steps: StepInfo[];
  /** Absent for the old pass manager. */
  pipeline?: PipelineNode[];
  flags(steps: readonly number[]): string[];
}

export function pipelineSequence(pipeline: PipelineNode[]): PassSequence {
  return {
    steps: stepsOf(pipeline),
    pipeline,
    flags(steps) {
      const text = printPipeline(pipeline, new Set(steps));
      return text ? [`-passes=${text}`] : [];
    },
  };
}

/** For a stage that follows others on the timeline. */
export function numberedFrom(firstId: number, { steps, pipeline, flags }: PassSequence): PassSequence {
  return {
    steps: steps.map((step) => ({ ...step, id: step.id + firstId })),
    pipeline,
    flags: (ids) => flags(ids.map((id) => id - firstId).filter((id) => id >= 0 && id < steps.length)),
  };
}

function legacySequence(names: string[]): PassSequence {
  return {
    steps: names.map((name, id) => ({ id, name, text: `-${name}`, nesting: [] })),
    flags: (steps) => steps.map((id) => `-${names[id]}`),
  };
}

/** Separates `-passes=X`, `-p X` and `-O2` from the other flags. */
export function splitPipelineFlags(args: readonly string[]): { pipelines: string[]; others: string[] } {
  const pipelines: string[] = [];
  const others: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!;
    const passes = /^--?(?:passes|p)(?:=(.*))?$/s.exec(arg);
    if (passes) pipelines.push(passes[1] ?? args[++at] ?? '');
    else if (/^--?O[0-3sz]$/.test(arg)) pipelines.push(`default<O${arg.at(-1)}>`);
    else others.push(arg);
  }
  return { pipelines, others };
}

interface ResolvedFlags {
  sequence: PassSequence;
  /** Those that are not passes. */
  flags: string[];
  /** The pipeline as the user wrote it, where that names a whole pipeline such as `default<O2>`. */
  unexpanded?: PassSequence;
  note?: Diagnostic;
}

/** Asks `opt` what its flags really run. Where it cannot say, the first compile shows the user why. */
export async function resolveSequence(
  opt: LlvmTool,
  args: readonly string[],
  inputPath: string,
): Promise<ResolvedFlags> {
  const { pipelines, others } = splitPipelineFlags(args);
  const expand = (flags: string[]) =>
    opt.run(opt.command([...flags, '-print-pipeline-passes', '-disable-verify', '-disable-output', inputPath]));
  const expanded = async (text: string, flags: string[]): Promise<ResolvedFlags> => {
    const printing = await expand([`-passes=${text}`, ...flags.filter((flag) => !/^--?disable-verify/.test(flag))]);
    const instead = withoutSizeLevel(text);
    if (refusesSizeLevel(printing.process.stderr) && instead.pipeline !== text) {
      const note = diagnostic('no-size-level', instead);
      return { ...(await expanded(instead.pipeline, [...flags, ...instead.flags])), note };
    }
    const given = pipelineSequence(parsePipeline(text));
    if (!printing.output?.trim()) return { sequence: given, flags };
    const sequence = pipelineSequence(parsePrintedPipeline(printing.output));
    return { sequence, flags, unexpanded: sequence.steps.length === given.steps.length ? undefined : given };
  };
  if (pipelines.length > 0) return expanded(pipelines.join(','), others);

  const levels = passLevels(await opt.ask('--print-passes'));
  const legacyNames = legacyPassNames(await opt.help());
  const nameOf = (arg: string) => arg.replace(/^--?/, '');
  const isPass = (arg: string) => arg.startsWith('-') && (levels.has(nameOf(arg)) || legacyNames.has(nameOf(arg)));
  const names = others.filter(isPass).map(nameOf);
  const flags = others.filter((arg) => !isPass(arg));
  // opt still runs some code generation passes under the old pass manager, and refuses the old syntax for the rest.
  if (names.length === 0 || !isRefusal(await expand(others))) return { sequence: legacySequence(names), flags };
  const converted = names.flatMap((name) => levels.get(name)?.(name) ?? []);
  return converted.length > 0 ? expanded(converted.join(','), flags) : { sequence: legacySequence(names), flags };
}

/** A pass that has no name for the command line is printed as its class, and cannot be asked for. */
export function parsePrintedPipeline(printed: string): PipelineNode[] {
  const nameable = (nodes: PipelineNode[]): PipelineNode[] =>
    nodes
      .filter(({ text }) => /^[a-z]/.test(text))
      .map(({ text, children }) => ({ text, children: children && nameable(children) }));
  return withWrappersOpened(nameable(parsePipeline(printed.trim().split('\n')[0]!)));
}

/** For each pass, how to put it into a module pipeline. */
function passLevels(listing: string): Map<string, (name: string) => string> {
  const wrappers: Record<string, (name: string) => string> = {
    Module: (name) => name,
    CGSCC: (name) => `cgscc(${name})`,
    Function: (name) => `function(${name})`,
    LoopNest: (name) => `function(loop(${name}))`,
    Loop: (name) => `function(${name === 'licm' ? 'loop-mssa' : 'loop'}(${name}))`,
  };
  const levels = new Map<string, (name: string) => string>();
  // Function passes with params:
  //   early-cse<memssa>
  for (const [, level, names] of listing.matchAll(/^(\w+) passes.*:\n((?: .*\n)*)/gm)) {
    const wrap = wrappers[level!];
    if (wrap) for (const [name] of names!.matchAll(/(?<=^ +)[\w-]+/gm)) if (!levels.has(name)) levels.set(name, wrap);
  }
  return levels;
}

function legacyPassNames(help: string): Set<string> {
  //   Optimizations available (use "-passes=" for the new pass manager)
  //       --loop-reduce     - Loop Strength Reduction
  const section = /Optimizations available.*\n((?: {4}.*\n)*)/.exec(help)?.[1] ?? '';
  return new Set(section.match(/(?<=^ +--?)\w[\w-]*/gm));
}
