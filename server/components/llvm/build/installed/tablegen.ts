// Runs TableGen for a target, whose generated headers are not installed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeIfChanged } from '../../../../toolchain/build/files';
import type { RecipeContext } from '../recipe';

// set(LLVM_TARGET_DEFINITIONS X86.td)
// tablegen(LLVM X86GenAsmWriter1.inc -gen-asm-writer -asmwriternum=1)
export function tablegenRules(cmakeLists: string) {
  const rules = [];
  let definitions = '';
  for (const [, command, text] of cmakeLists.matchAll(/^\s*(set|tablegen)\(([^)]*)\)/gm)) {
    const [first, second, ...args] = text!.replaceAll('"', '').trim().split(/\s+/);
    if (command === 'tablegen') rules.push({ definitions, output: second!, args });
    else if (first === 'LLVM_TARGET_DEFINITIONS') definitions = second!;
  }
  return rules;
}

/** Makes a target's `.inc` files under `generated/`, from the rules in its CMakeLists.txt. */
export async function generateTarget(folder: string, tablegen: string, context: RecipeContext): Promise<void> {
  const { recipe, store, runner, host, directory } = context;
  const source = join(recipe.sourceRoot, folder);
  const includes = [source, ...['include', 'lib/Target'].map((path) => join(recipe.sourceRoot, 'llvm', path))];
  const rules = tablegenRules(readFileSync(join(source, 'CMakeLists.txt'), 'utf8'));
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
