// Runs TableGen for a library whose generated headers are not installed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readQuietly } from '../../../../base/storage/files';
import { writeIfChanged } from '../../../../toolchain/build/files';
import { projectOf } from '../libraries';
import type { RecipeContext } from '../recipe';

// set(LLVM_TARGET_DEFINITIONS X86.td)
// tablegen(LLVM X86GenAsmWriter1.inc -gen-asm-writer -asmwriternum=1)
// clang_tablegen(Opcodes.inc -gen-clang-opcodes SOURCE Interp/Opcodes.td TARGET Opcodes)
export function tablegenRules(cmakeLists: string) {
  const rules = [];
  let definitions = '';
  for (const [, command, text] of cmakeLists.matchAll(/^\s*(set|\w*tablegen)\(([^)]*)\)/gm)) {
    const [first, second, ...args] = text!.replaceAll('"', '').trim().split(/\s+/);
    if (command === 'tablegen') rules.push({ definitions, output: second!, args });
    else if (command !== 'set' && !args.includes('SOURCE'))
      rules.push({ definitions, output: first!, args: [second!, ...args] });
    else if (command !== 'set') {
      const words = [second!, ...args].map((word) => word.replace('${CMAKE_CURRENT_SOURCE_DIR}/', ''));
      rules.push({ definitions: words[words.indexOf('SOURCE') + 1]!, output: first!, args: [second!] });
    } else if (first === 'LLVM_TARGET_DEFINITIONS') definitions = second!;
  }
  return rules;
}

/** Makes a library's `.inc` files under `generated/`, from the rules in its CMakeLists.txt. */
export async function generateHeaders(folder: string, tablegen: string, context: RecipeContext): Promise<void> {
  const { recipe, store, runner, host, directory } = context;
  const source = join(recipe.sourceRoot, folder);
  const includes = [
    source,
    ...[`${projectOf(folder)}/include`, 'llvm/include', 'llvm/lib/Target'].map((path) => join(recipe.sourceRoot, path)),
  ];
  const rules = tablegenRules(readQuietly(join(source, 'CMakeLists.txt')));
  await runner.map(rules, async ({ definitions, output, args }) => {
    const made = await store.get({
      name: `tablegen/${folder}/${output}`,
      extension: '.inc',
      // Edits to .td files are refused, so the version stands for all inputs.
      identity: [recipe.version, definitions, ...args],
      async make(path) {
        host.progress({ stage: 'Running TableGen', detail: output });
        const paths = [...includes.flatMap((include) => ['-I', include]), join(source, definitions), '-o', path];
        await runner.output({ file: tablegen, args: [...args, ...paths] });
      },
    });
    await writeIfChanged(join(directory, 'generated', folder, output), readFileSync(made));
  });
}
