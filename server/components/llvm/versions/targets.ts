// Maps triples and -march values to LLVM's targets.
import { tripleIn } from '../../../ir/text';

/** How a triple or `-march` starts, for each folder of `llvm/lib/Target`. The first match holds. */
const targets = {
  X86: /^(x86|i\d86|amd64)/,
  AArch64: /^(aarch64|arm64)/,
  ARM: /^(arm|thumb)/,
  RISCV: /^riscv/,
  PowerPC: /^(ppc|powerpc)/,
  SystemZ: /^(s390x|systemz)/,
  AMDGPU: /^(amdgcn|amdgpu|r600)/,
  WebAssembly: /^wasm/,
  LoongArch: /^loongarch/,
  ...Object.fromEntries(
    'ARC AVR BPF CSKY Hexagon Lanai M68k Mips MSP430 NVPTX Sparc SPIRV VE XCore Xtensa'
      .split(' ')
      .map((name) => [name, new RegExp(`^${name}`, 'i')]),
  ),
};

export function hostArchitecture(): string {
  return { x64: 'x86_64', arm64: 'aarch64', loong64: 'loongarch64' }[process.arch as string] ?? process.arch;
}

const valueOf = (option: string, flags: readonly string[]) =>
  new RegExp(`(?:^| )--?${option}[= ](\\S+)`).exec(flags.join(' '))?.[1];

export const tripleOf = (ir: string, flags: readonly string[]) => valueOf('mtriple', flags) ?? tripleIn(ir);

/** The processor that `llc` generates code for: `riscv64`. */
export function architectureOf(ir: string, flags: readonly string[]): string {
  return valueOf('march', flags) ?? tripleOf(ir, flags)?.split('-')[0] ?? hostArchitecture();
}

/** As LLVM names its folder, and `--backend` takes it: `RISCV`. */
export function targetOf(architecture: string): string | undefined {
  return Object.entries(targets).find(([, pattern]) => pattern.test(architecture))?.[0];
}
