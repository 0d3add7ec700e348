// The `langref` command.
import type { Command } from 'commander';
import { errorOf } from '../../../base/diagnostics/errors';
import { call } from '../host';
import { print, printDocument, toJson } from '../terminal';

export function addLangref(program: Command): Command {
  return program
    .command('langref')
    .description("print what the toolchain's LangRef says of an opcode, flag, attribute or intrinsic")
    .argument('<words...>', 'such as udiv, noundef or llvm.ctpop. "add nsw" gives that flag of that instruction')
    .option('--toolchain <id>', 'use this toolchain instead of the default')
    .option('--json', 'print the sections as JSON')
    .action(async (words: string[], { toolchain, json }: { toolchain?: string; json?: boolean }) => {
      const sections = await call('langref', { words, toolchain, instruction: words[1] && words[0] });
      if (json) printDocument(toJson(sections));
      else if (sections.length > 0) {
        print(sections.map((it) => `# ${it.title}\n${it.path}:${it.line}\n\n${it.markdown}`).join('\n\n'));
      }
      const unknown = words.filter((word) => !sections.some((section) => section.word === word));
      if (unknown.length > 0) throw errorOf('not-in-langref', { words: unknown });
    });
}
