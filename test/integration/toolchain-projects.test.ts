import { execa } from 'execa';
import { expect, test } from 'vitest';
import { prepare } from '../../server/operations/toolchains/prepare';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { recordingHost, tinyCheckout } from '../support/tiny-llvm';

const projects = [
  { option: 'clang', tool: 'clang', library: 'clangSema', file: '../clang/lib/Sema/Check.cpp' },
  { option: 'mlir', tool: 'mlir-opt', library: 'Toy', file: '../mlir/lib/Dialect/Toy/Check.cpp' },
];

test.each(projects)(
  'a build with $option gains assertions there, and follows its edits',
  async ({ option, tool, library, file }) => {
    const { source, build, cmake, state, edit } = tinyCheckout();
    const run = async (number) => {
      const { tools } = await resolveToolchain({ family: 'llvm' }, recordingHost());
      expect(tools[tool].instrumentation).toBeDefined();
      const { stdout, signal } = await execa(tools[tool].path, [String(number)], { reject: false });
      return signal ?? stdout;
    };
    const request = { source, build, components: [option], libraries: [library] };
    await cmake('clang++-19', '-DCMAKE_BUILD_TYPE=Release');
    await expect(prepare(request, recordingHost())).rejects.toThrow(/LLVM_ENABLE_PROJECTS/);

    await cmake('clang++-19', `-DLLVM_ENABLE_PROJECTS=${option}`);
    const before = state();
    await prepare(request, recordingHost());
    expect([await run(12), await run(7)]).toEqual(['9', 'SIGABRT']);
    expect(state()).toEqual(before);

    edit(file, '{9}', '{8}');
    expect(await run(12)).toBe('8');
  },
);
