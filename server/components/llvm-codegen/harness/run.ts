// Runs a linked harness, natively or under QEMU.
import { rmSync } from 'node:fs';
import { emulatorOf } from '../../../analysis/judges/program/emulator';
import type { Session } from '../../../analysis/session';
import { type Harness, notJudged } from '../../../analysis/stages/machine-code';
import { diagnostic } from '../../../base/diagnostics';
import { perContext } from '../../../base/process/context';
import { runProgram } from '../../../analysis/judges/program/run';
import { hostArchitecture } from '../../llvm/versions/targets';
import { processorProperties } from './platform';

interface Linked {
  executable: string;
  /** The symbols that no library has. A call of one ends the run. */
  missing: string[];
  architecture: string;
  ir: string;
  assembly: string;
  /** Those of llc, and those of them that choose the target. */
  flags: string[];
  target: string[];
}

const missingSymbolStatus = 77;
/** The harness prints it first. Output without it is a runner's own, and no result. */
const greeting = 'harness';
const propertiesUnknownTo = perContext<string, Set<string>, Session>(() => new Set());

export const harnessOf = (
  { executable, missing, architecture, ir, assembly, flags, target }: Linked,
  session: Session,
): Harness => ({
  close: () => rmSync(executable, { force: true }),
  async run(stdin, seconds) {
    const run = (runner?: string[]) => runProgram(executable, { ...session, judging: { runner, stdin } }, { seconds });
    const own = session.judging.runner?.length ? session.judging.runner : undefined;
    const emulator = emulatorOf(architecture);
    const unknownToQemu = propertiesUnknownTo(architecture, session);
    const [processor, ...wanted] = processorProperties(architecture, assembly, ir, flags);
    const isForeign = !own && architecture !== hostArchitecture();
    if (isForeign && !emulator) return diagnostic('machine-code-needs-qemu', { architecture });
    let result = isForeign ? undefined : await run(own);
    const hostLacksSome = result?.signal === 'SIGILL';
    while (emulator && !own && (!result || result.signal === 'SIGILL')) {
      result = await run([emulator, '-cpu', [processor, ...wanted.filter((it) => !unknownToQemu.has(it))].join()]);
      // qemu-riscv64: can't apply global rv64-riscv-cpu.zicond=true: Property 'rv64-riscv-cpu.zicond' not found
      const unknown = /can't apply global [\w-]+\.(\w+=\w+): Property .* not found/.exec(result.stderr)?.[1];
      if (!unknown || unknownToQemu.has(unknown)) break;
      unknownToQemu.add(unknown);
      result = undefined;
    }
    const lacking = wanted.filter((it) => unknownToQemu.has(it)).map((it) => it.replace(/=.*/, ''));
    const named = [
      ...target.filter((flag) => /mcpu|mattr|^[+]/.test(flag)),
      ...(ir.match(/"target-(cpu|features)"="[^"]*"/) ?? []).slice(0, 1),
    ];
    // QEMU takes some instructions that it lacks for others, such as XOP's for a `pop`, and then crashes.
    if (result!.signal === 'SIGILL' || (hostLacksSome && result!.signal))
      return diagnostic('machine-code-needs-extension', { extensions: lacking.length ? lacking : named });
    if (result!.exitCode === missingSymbolStatus)
      return diagnostic('machine-code-needs-helper', { symbols: missing, architecture });
    if (result!.stdout.toString('latin1', 0, greeting.length) !== greeting)
      return notJudged(`code whose harness does not start (${result!.stderr.trim().split('\n')[0]})`);
    // Another extension may have the same encodings as one that QEMU lacks.
    const doubt = lacking.length > 0 ? diagnostic('machine-code-needs-extension', { extensions: lacking }) : undefined;
    return { process: { ...result!, stdout: result!.stdout.subarray(greeting.length) }, doubt };
  },
});
