// Says which machine code can be run here, and how.
import { notJudged } from '../../../analysis/stages/machine-code';
import type { Diagnostic } from '../../../base/diagnostics';
import { hasFloatingPoint } from '../../../ir/text';

const architectures: Record<string, RegExp> = {
  x86_64: /^(x86_64|amd64)$/,
  i386: /^i[3-6]86$/,
  aarch64: /^(aarch64|arm64)$/,
  riscv64: /^riscv64$/,
  riscv32: /^riscv32$/,
};

/** As QEMU names it. Undefined unless the harness supports the processor, and the code is ELF with Linux's ABI. */
export function architectureFor(triple: string, dataLayout: string): string | undefined {
  const isElf = /^e-m:e\b/.test(dataLayout) && !/x32|ilp32|nacl|iamcu/.test(triple);
  return isElf
    ? Object.keys(architectures).find((name) => architectures[name]!.test(triple.split('-')[0]!))
    : undefined;
}

const loosensFloats =
  /^--?(enable-(unsafe|no-\w+|no-signed-zeros|approx-func)-fp-math|fp-contract=fast|denormal-fp-math)/;
const withoutFloatRegisters = /soft-float|float-abi=soft|[,="]-(sse2?|x87|fp-armv8)\b/;

/** Why floating point in this compile may rightly differ from the interpreter's, or from the libraries' ABI. */
export function floatObstacle(ir: string, flags: readonly string[], architecture: string): Diagnostic | undefined {
  if (!hasFloatingPoint(ir)) return undefined;
  const what =
    flags.find((flag) => loosensFloats.test(flag)) ||
    (architecture === 'i386' && 'floating point on 32-bit x86, which has excess precision') ||
    (/"denormal-fp-math[-\w]*"="(?!ieee(,ieee)?")|denormal_fpenv/.test(ir) &&
      'a denormal mode that the harness does not set') ||
    (!architecture.startsWith('riscv') &&
      withoutFloatRegisters.test(flags.join(' ') + ir) &&
      'floating point without its registers');
  return what ? notJudged(what) : undefined;
}

/** Extensions that only name parts of others, or that change nothing in a program of one thread. */
const implied =
  /^(i|zicsr|zifencei|zmmul|zaamo|zalrsc|zc[adf]|zvl\d+b|zve\d+\w|zi?c\w*(rse|lsm|moa|cif|ntr|64b)|zihpm|za\d+rs|zkt|zvkt|zk[ns]?|b|s\w+)$/;

/** The properties of QEMU's processor for this code: its vector length, and on RISC-V its extensions. */
export function processorProperties(
  architecture: string,
  assembly: string,
  ir: string,
  flags: readonly string[],
): string[] {
  const largest = (text: string, pattern: RegExp, unit = 1) =>
    Math.max(128, ...Array.from(text.matchAll(pattern), ([, number]) => Number(number) * unit));
  const isRiscv = architecture.startsWith('riscv');
  const bits = Math.max(
    largest(flags.join(' '), /vector-bits-min[= ](\d+)/g),
    largest(ir, /vscale_range\((\d+)/g, isRiscv ? 64 : 128),
    largest(assembly, /zvl(\d+)b/g),
  );
  if (architecture === 'aarch64') return ['max', `sve-default-vector-length=${bits / 8}`];
  if (!isRiscv) return ['max'];
  // .attribute 5, "rv64i2p1_m2p0_zba1p0"      .option arch, +v, +zbb
  const ofModule = /\.attribute\s+5, "rv\d\d(.*)"/
    .exec(assembly)?.[1]
    ?.split('_')
    .map((name) => name.replace(/\d+p\d+$/, ''));
  const ofFunctions = assembly
    .match(/\.option\s+arch,.*/g)
    ?.join()
    .match(/(?<=\+)\w+/g);
  const all = [...new Set([...(ofModule ?? []), ...(ofFunctions ?? [])])];
  const vectors = all.some((name) => name.startsWith('zve'))
    ? ['v=true', 'vext_spec=v1.0', `vlen=${bits}`, 'elen=64']
    : [];
  const extensions = all.filter((name) => !implied.test(name) && name !== 'v');
  const inIntegerRegisters = all.includes('zfinx') ? ['f=false', 'd=false'] : [];
  return [
    architecture.replace('riscv', 'rv'),
    ...vectors,
    ...inIntegerRegisters,
    ...extensions.map((name) => `${name}=true`),
  ];
}
