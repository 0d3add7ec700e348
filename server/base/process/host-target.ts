// Names this machine's architecture as LLVM does.

const targetsByArchitecture: Partial<Record<NodeJS.Architecture, string>> = {
  arm: 'ARM',
  arm64: 'AArch64',
  loong64: 'LoongArch',
  ppc64: 'PowerPC',
  riscv64: 'RISCV',
  s390x: 'SystemZ',
};

/** LLVM's name for the target that generates this machine's code. */
export const hostTarget = targetsByArchitecture[process.arch] ?? 'X86';
