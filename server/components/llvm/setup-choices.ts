// The ways to prepare an LLVM that the editor offers.
import { basename } from 'node:path';
import { hostTarget } from '../../base/process/host-target';
import type { SetupChoice } from '../../base/protocol/results';
import type { ComponentSource } from '../../toolchain/builder';
import { debianMajor } from '../../toolchain/debian/packages';
import { findLlvmCheckouts } from './build/cmake/checkout';
import { installationsFor } from './build/installed/release';
import { librariesOf } from './build/libraries';

const debianLlvm = `Debian's LLVM ${debianMajor}`;

export const otherChoices: SetupChoice[] = [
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
      ...['clangLex', 'clangParse', 'clangSema', 'clangAST', 'clangCodeGen'],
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
    label: `${debianLlvm}: Clang's Front End`,
    detail: 'Lex, Parse, Sema, AST and CodeGen: some 300 files to compile.',
    request: { components: ['clang'] },
  },
  {
    family: 'llvm',
    label: 'Another LLVM Checkout…',
    detail: 'Choose a checkout outside this workspace, and a build or an installation of it.',
    request: { onDemand: true },
    asks: 'folders',
  },
];

export async function checkoutChoices(folders: string[], components: readonly ComponentSource[]) {
  const checkouts = await findLlvmCheckouts(folders);
  return [...new Set(checkouts.map(({ source }) => source))].flatMap((source) => {
    const builds = checkouts.flatMap((each) => (each.source === source && each.build) || []);
    return choicesFor(
      source,
      builds,
      librariesOf(source, components).map(({ name }) => name),
    );
  });
}

/** The quickest first. */
function choicesFor(source: string, builds: string[], libraries: string[]): SetupChoice[] {
  const choice = (how: string, detail: string, request: SetupChoice['request'] = {}): SetupChoice => ({
    family: 'llvm',
    label: `Your Checkout: ${basename(source)}${how}`,
    detail,
    request: { source, ...request },
  });
  const someOrAll = (how: string, rest: string, request: SetupChoice['request']): SetupChoice[] => [
    choice(`${how}: On Demand`, `Compiles each library when a bug first needs it, and ${rest}.`, {
      ...request,
      onDemand: true,
    }),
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
