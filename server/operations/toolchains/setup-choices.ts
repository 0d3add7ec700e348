import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findProgram } from '../../base/process/find-program';
import { hostTarget } from '../../base/process/host-target';
import type { SetupChoice } from '../../base/protocol/operations';
import { backEndSource } from '../../components/llvm-codegen/source';
import { middleEndSource } from '../../components/llvm-opt/source';
import { findLlvmCheckouts, installationsFor } from '.';
import { debianMajor } from '../../toolchain/debian/packages';
import { librariesOf } from '../../components/llvm/build/libraries';

const debianLlvm = `Debian's LLVM ${debianMajor}`;

const everywhere: SetupChoice[] = [
  {
    family: 'llvm',
    label: `${debianLlvm}: Chosen Libraries…`,
    detail: 'The quick start, in a few minutes. InstCombine is enough for the example.',
    request: { libraries: ['InstCombine'] },
    asks: 'libraries',
    // Named here, as the source that lists them is not downloaded yet.
    libraries: [
      ...['InstCombine', 'Analysis', 'Scalar', 'Utils', 'Vectorize', 'IPO', 'AggressiveInstCombine', 'IR'],
      ...['Coroutines', 'Instrumentation', 'CFGuard', 'HipStdPar', 'ObjCARC', 'CodeGen', 'X86', 'AArch64', 'RISCV'],
    ],
  },
  {
    family: 'llvm',
    label: `${debianLlvm}: The Whole Middle End`,
    detail: 'IR, Analysis and all of Transforms: some 400 files to compile.',
    request: {},
  },
  {
    family: 'llvm',
    label: `${debianLlvm}: Middle End and ${hostTarget} Back End`,
    detail: `Adds CodeGen and the ${hostTarget} target, for bugs in code generation. About twice the work.`,
    request: { backend: [hostTarget] },
  },
  {
    family: 'llvm',
    label: 'Another LLVM Checkout…',
    detail: 'Choose a checkout outside this workspace, and a build or an installation of it.',
    request: {},
    asks: 'folders',
  },
  {
    family: 'gcc',
    label: "Debian's GCC",
    detail: 'Builds the whole C compiler with coverage.',
    request: { gcc: true },
  },
  {
    family: 'gcc',
    label: 'Another GCC Checkout…',
    detail: 'Choose a checkout outside this workspace, and any coverage build of it.',
    request: { gcc: true },
    asks: 'folders',
  },
];

/** The workspace's own checkouts come first, since their code is what the user will edit. */
export async function setupChoices(folders: string[]): Promise<SetupChoice[]> {
  const checkouts = await findLlvmCheckouts(folders);
  const llvm = [...new Set(checkouts.map(({ source }) => source))].flatMap((source) =>
    checkoutChoices(
      source,
      checkouts.flatMap((each) => (each.source === source && each.build) || []),
    ),
  );
  const gcc = folders
    .filter((folder) => existsSync(join(folder, 'gcc/passes.def')))
    .map((source): SetupChoice => ({
      family: 'gcc',
      label: `Your Checkout: ${basename(source)}`,
      detail: "Builds its C compiler with coverage, in Faultline's cache.",
      request: { gcc: true, source },
    }));
  // The choices that ask for no checkout take Debian's.
  const possible = everywhere.filter(({ asks }) => asks === 'folders' || findProgram('apt-get'));
  return [...llvm, ...gcc, ...possible];
}

/** The quickest first. */
function checkoutChoices(source: string, builds: string[]): SetupChoice[] {
  const choice = (how: string, detail: string, request: SetupChoice['request'] = {}): SetupChoice => ({
    family: 'llvm',
    label: `Your Checkout: ${basename(source)}${how}`,
    detail,
    request: { source, ...request },
  });
  const libraries = librariesOf(source, [middleEndSource, backEndSource]).map(({ name }) => name);
  const someOrAll = (how: string, rest: string, request: SetupChoice['request']): SetupChoice[] => [
    {
      ...choice(`${how}: Chosen Libraries…`, `Compiles a few libraries, in minutes, and ${rest}.`, {
        ...request,
        libraries: ['InstCombine'],
      }),
      asks: 'libraries',
      libraries,
    },
    choice(how, `Compiles the whole middle end, and ${rest}.`, request),
  ];
  return [
    ...builds.flatMap((build) => someOrAll(`, built in ${basename(build)}`, `only reads ${build}`, { build })),
    ...installationsFor(source).flatMap(({ prefix: install, version }) =>
      someOrAll(`, with the installed LLVM ${version}`, `takes the rest from ${install}`, { install }),
    ),
    ...(builds.length
      ? []
      : [choice('', "No Ninja build was found near it, so a small one is made in Faultline's cache.")]),
  ];
}
