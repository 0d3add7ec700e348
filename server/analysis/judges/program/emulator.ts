// Finds the emulator for an executable of another processor.
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { findProgram } from '../../../base/process/find-program';

/** QEMU's names, by `e_machine` of the ELF header. */
const machines: Record<number, string> = {
  3: 'i386',
  40: 'arm',
  62: 'x86_64',
  183: 'aarch64',
  243: 'riscv64',
  258: 'loongarch64',
};

function machineOf(executable: string): string {
  const [descriptor, header] = [openSync(executable, 'r'), Buffer.alloc(20)];
  readSync(descriptor, header, 0, header.length, 0);
  closeSync(descriptor);
  const name = machines[header.readUInt16LE(18)] ?? `machine ${header.readUInt16LE(18)}`;
  return name === 'riscv64' && header[4] === 1 ? 'riscv32' : name;
}

export function isForeign(executable: string): boolean {
  const [own, host] = [executable, process.execPath].map(machineOf);
  return own !== host && !(own === 'i386' && host === 'x86_64');
}

export const emulatorOf = (architecture: string) => findProgram(`qemu-${architecture}`, `qemu-${architecture}-static`);

/** The words that go before it. None where it runs as it is, or QEMU is not installed. */
export function runnerFor(executable: string): string[] {
  const architecture = machineOf(executable);
  const emulator = isForeign(executable) && emulatorOf(architecture);
  // Debian's cross packages put the target's dynamic loader here.
  const root = `/usr/${architecture}-linux-gnu`;
  return emulator ? [emulator, ...(existsSync(root) ? ['-L', root] : [])] : [];
}
