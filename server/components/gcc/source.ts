// Where GCC's C compiler lies in its checkout.
import type { ComponentSource } from '../../toolchain/builder';

export const gccSource = {
  name: 'gcc',
  tool: 'cc1',
  sourceFolders: ['gcc'],
  libraryFolders: [],
} satisfies ComponentSource;
