// Links what llc printed with a harness that calls its functions.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../../analysis/session';
import { buildSeconds } from '../../../analysis/session';
import { type MachineCode, notJudged, type Translation } from '../../../analysis/stages/machine-code';
import { diagnostic, type Diagnostic } from '../../../base/diagnostics';
import { perContext } from '../../../base/process/context';
import { succeeded } from '../../../base/process/runner';
import { memoByText } from '../../../base/storage/memo';
import { rulesOf } from '../../../ir/interpreter';
import { DataLayout } from '../../../ir/layout';
import { tripleIn } from '../../../ir/text';
import type { Toolchain } from '../../../toolchain/types';
import { asModule, lldFlags } from '../../llvm/link';
import { LlvmTool, type Context } from '../../llvm/tools';
import { hostArchitecture } from '../../llvm/versions/targets';
import { architectureFor, floatObstacle } from './platform';
import { harnessOf } from './run';
import { thunksFor } from './thunks';

type Setup = Context & { llc: LlvmTool; flags: string[] };
type Built = { path: string } | { said: string };

const choosesTarget =
  /^--?(mtriple|march|mcpu|mattr|target-abi|float-abi|relocation-model|code-model|[\w-]+-vector-bits-m\w+)\b/;
/** Each selector has its own code for the calling convention, and they differ on unusual types. */
const choosesSelector = /^--?(O=?\d|global-isel|fast-isel)(=\w+)?$/;

/** What the trials of one session share: objects by their text, and the targets that have no C library. */
const sharedBy = perContext<Toolchain, { objects: ReturnType<typeof memoByText<Built>>; bare: Set<string> }, Session>(
  () => ({
    objects: memoByText<Built>(),
    bare: new Set(),
  }),
);

export function machineCodeOf(ir: string, assembly: string, setup: Setup): MachineCode {
  return { ir, open: () => open(ir, assembly, setup) };
}

async function open(ir: string, assembly: string, setup: Setup): Promise<Translation | Diagnostic> {
  const { llc, flags, session, toolchain } = setup;
  const target = flags.filter(
    (flag, at) => choosesTarget.test(flag) || (!flag.startsWith('-') && choosesTarget.test(flags[at - 1] ?? '')),
  );
  const tripleLine = tripleIn(ir) ? `target triple = "${tripleIn(ir)}"\n` : '';
  const described = await llc.ask(
    ...target,
    '-stop-after=finalize-isel',
    session.scratch.store(tripleLine, '.ll'),
    '-o',
    '-',
  );
  const [dataLayout = '', triple = `${hostArchitecture()}-linux-gnu`] = ['datalayout', 'triple'].map(
    (name) => new RegExp(`target ${name} = "(.+)"`).exec(described)?.[1],
  );
  const architecture = architectureFor(triple, dataLayout);
  if (!architecture) return notJudged(`code for ${triple}`);
  if (!toolchain.tools.clang) return notJudged('code that there is no clang to link');
  const obstacle = floatObstacle(ir, flags, architecture);
  if (obstacle) return obstacle;
  const shared = sharedBy(toolchain, session);
  const clang = await LlvmTool.open('clang', setup);

  const build = async (tool: LlvmTool, args: string[], extension: string): Promise<Built> => {
    const path = session.scratch.freshPath(extension);
    const { process } = await tool.run(tool.command([...args, '-o', path], buildSeconds(session)), {
      probe: { bare: true },
    });
    return succeeded(process) ? { path } : { said: process.stderr.replaceAll(`${session.scratch.directory}/`, '') };
  };
  const objectOf = (tool: LlvmTool, text: string, extension: string, args: string[]) =>
    shared.objects([text, ...args], () => build(tool, [...args, session.scratch.store(text, extension)], '.o'));

  const link: Translation['link'] = async (module, functions, globals) => {
    const selector = flags.filter((flag) => choosesSelector.test(flag));
    const thunks = thunksFor(module, functions, globals, new DataLayout(dataLayout));
    const features = architecture === 'aarch64' ? ['-mattr=+all'] : [];
    const [code, calls] = await Promise.all([
      objectOf(llc, tripleLine + asModule(assembly), '.ll', [...target, ...features, '-O0', '-filetype=obj']),
      objectOf(llc, thunks, '.ll', [...target, ...selector, '-global-isel-abort=0', '-filetype=obj']),
    ]);
    if ('said' in code) return unbuilt(code);
    if ('said' in calls) return unbuilt(calls);
    const forTarget = [
      `--target=${architecture.replace('i386', 'i686')}-linux-gnu`,
      ...riscvAbi(architecture, code.path),
    ];
    const source = readFileSync(join(__dirname, 'harness.c'), 'utf8');
    const harness = await objectOf(clang, source, '.c', [
      ...forTarget,
      '-O1',
      '-ffreestanding',
      '-fno-pic',
      '-fno-stack-protector',
      '-c',
    ]);
    if ('said' in harness) return unbuilt(harness);

    let isHosted = !shared.bare.has(forTarget.join());
    const objects = [
      ...forTarget,
      ...lldFlags(setup),
      '-static',
      '-Wl,--wrap=main,--error-limit=0',
      harness.path,
      calls.path,
      code.path,
    ];
    for (let missing: string[] = []; ;) {
      const libraries = isHosted ? ['-lm'] : ['-nostdlib', '-Wl,-e,__wrap_main'];
      const stubs = missing.flatMap((name) => ['-Xlinker', `--defsym=${name}=faultline_missing`]);
      const linked = await build(clang, [...objects, ...libraries, ...stubs, '-w'], '.exe');
      if ('path' in linked)
        return harnessOf({ executable: linked.path, missing, architecture, ir, assembly, flags, target }, session);
      const errors = linked.said.match(/(?<=ld\.lld: error: ).*/g) ?? [];
      const undefinedSymbols = errors.flatMap(
        (error) => /^undefined (?:hidden |protected )?symbol: ([\w.$]+)$/.exec(error)?.[1] ?? [],
      );
      if (!missing.length && errors.length && undefinedSymbols.length === errors.length) missing = undefinedSymbols;
      else if (!isHosted) return unbuilt(linked);
      else {
        // Debian has no C library for 32-bit RISC-V, nor for its soft-float ABI.
        [isHosted, missing] = [false, []];
        if (/cannot open|unable to find|different floating-point ABI|incompatible/.test(linked.said))
          shared.bare.add(forTarget.join());
      }
    }
  };

  return { dataLayout, rules: rulesOf(toolchain.version), link };
}

const unbuilt = ({ said }: { said: string }) =>
  diagnostic('harness-does-not-build', { said: said.trim().split('\n', 4).join('\n') });

/** The linker takes only objects of one ABI, which llc's object tells in the flags of its ELF header. */
function riscvAbi(architecture: string, object: string): string[] {
  if (!architecture.startsWith('riscv')) return [];
  const is64 = architecture === 'riscv64';
  const flags = readFileSync(object).readUInt32LE(is64 ? 48 : 36);
  const suffix = flags & 8 ? 'e' : ['', 'f', 'd'][(flags >> 1) & 3];
  const extensions = { e: 'e', f: 'if', d: 'ifd' }[suffix!] ?? 'i';
  return [`-march=rv${is64 ? 64 : 32}${extensions}`, `-mabi=${is64 ? 'lp64' : 'ilp32'}${suffix}`];
}
