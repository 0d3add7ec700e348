import type { StepInfo } from '../types';
import type { LlvmTool } from './tools';

export interface CodegenStep extends StepInfo {
  /** As stack dumps and `-opt-bisect-limit` word it. */
  description: string;
  skipFlag?: string;
}

const skipFlags: Record<string, string> = {
  'loop-reduce': '-disable-lsr',
  mergeicmps: '-disable-mergeicmps',
  consthoist: '-disable-constant-hoisting',
  'replace-with-veclib': '-disable-replace-with-vec-lib',
  'partially-inline-libcalls': '-disable-partial-libcall-inlining',
  'select-optimize': '-disable-select-optimize',
  'type-promotion': '-disable-type-promotion',
  codegenprepare: '-disable-cgp',
  'early-tailduplication': '-disable-early-taildup',
  'stack-coloring': '-no-stack-coloring',
  'dead-mi-elimination': '-disable-machine-dce',
  'early-ifcvt': '-disable-early-ifcvt',
  'early-machinelicm': '-disable-machine-licm',
  'machine-cse': '-disable-machine-cse',
  'machine-sink': '-disable-machine-sink',
  'peephole-opt': '-disable-peephole',
  'register-coalescer': '-join-liveintervals=false',
  'machine-scheduler': '-enable-misched=false',
  'stack-slot-coloring': '-disable-ssc',
  'machine-cp': '-disable-copyprop',
  machinelicm: '-disable-postra-machine-licm',
  'postra-machine-sink': '-disable-postra-machine-sink',
  'shrink-wrap': '-enable-shrink-wrap=false',
  'branch-folder': '-disable-branch-fold',
  tailduplication: '-disable-tail-duplicate',
  'post-RA-sched': '-disable-post-ra',
  'block-placement': '-disable-block-placement',
  'x86-domain-reassignment': '-disable-x86-domain-reassignment',
  'x86-cmov-conversion': '-x86-cmov-converter=false',
  'x86-optimize-LEAs': '-disable-x86-lea-opt',
  'x86-cf-opt': '-no-x86-call-frame-opt',
  'x86-avoid-SFB': '-x86-disable-avoid-SFB',
  'x86-fixup-bw-insts': '-fixup-byte-word-insts=false',
};

export function isInstructionSelection({ name, description }: CodegenStep): boolean {
  return /(?<!finalize)-isel$/.test(name) || description.includes('Instruction Selection');
}

/** The passes that `llc` runs with these flags, seen on an empty function. A pass that runs twice is one step. */
export async function listCodegenSteps(llc: LlvmTool, flags: string[], emptyModule: string, firstId: number) {
  const [listing, help] = await Promise.all([
    llc.run(llc.command([...flags, '-print-after-all', emptyModule, '-o', '-'])),
    llc.help(),
  ]);
  const steps = new Map<string, CodegenStep>();
  // # *** IR Dump After Machine code sinking (machine-sink) ***:
  for (const [, machine, description, name] of listing.process.stderr.matchAll(
    /^(# )?\*\*\* IR Dump After (.*) \(([\w-]+)\) \*\*\*/gm,
  )) {
    if (name === 'verify' || steps.has(name!)) continue;
    const flag = skipFlags[name!];
    const optionName = flag?.replace(/=.*/, '');
    const isUsable = help.includes(`-${optionName} `) && !flags.some((own) => own.includes(optionName!));
    steps.set(name!, {
      id: firstId + steps.size,
      name: name!,
      text: description!,
      description: description!,
      nesting: ['codegen', machine ? 'machine-function' : 'function'],
      required: !isUsable,
      skipFlag: isUsable ? flag : undefined,
    });
  }
  return [...steps.values()];
}
