import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { SetupChoice } from '../protocol/operations';
import { findLlvmCheckouts } from '../toolchain';
import { debianMajor } from '../toolchain/debian/packages';

const debianLlvm = `Debian's LLVM ${debianMajor}`;

const everywhere: SetupChoice[] = [
  {
    family: 'llvm',
    label: `${debianLlvm}: Chosen Libraries…`,
    detail: 'The quick start, in a few minutes. InstCombine is enough for the example.',
    request: { libraries: ['InstCombine'] },
    asks: 'libraries',
  },
  {
    family: 'llvm',
    label: `${debianLlvm}: The Whole Middle End`,
    detail: 'IR, Analysis and all of Transforms: some 400 files to compile.',
    request: {},
  },
  {
    family: 'llvm',
    label: `${debianLlvm}: Middle End and X86 Back End`,
    detail: 'Adds CodeGen and the X86 target, for bugs in code generation. About twice the work.',
    request: { backend: ['X86'] },
  },
  {
    family: 'llvm',
    label: 'Another LLVM Checkout…',
    detail: 'Choose a checkout outside this workspace, and its CMake and Ninja build.',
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
  const llvm = (await findLlvmCheckouts(folders)).map(({ source, build }): SetupChoice => ({
    family: 'llvm',
    label: `Your Checkout: ${basename(source)}${build ? `, built in ${basename(build)}` : ''}`,
    detail: build
      ? `Recompiles the middle end with coverage, and only reads ${build}.`
      : "No Ninja build was found near it, so a small one is made in Faultline's cache.",
    request: { source, build },
  }));
  const gcc = folders
    .filter((folder) => existsSync(join(folder, 'gcc/passes.def')))
    .map((source): SetupChoice => ({
      family: 'gcc',
      label: `Your Checkout: ${basename(source)}`,
      detail: "Builds its C compiler with coverage, in Faultline's cache.",
      request: { gcc: true, source },
    }));
  return [...llvm, ...gcc, ...everywhere];
}
