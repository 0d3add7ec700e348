// Joins commands into pipelines, where one reads what another wrote.
import { passDriverOf } from '../base/protocol/pass-drivers';
import type { FoundCommand } from './commands';
import type { FoundSource } from './findings';
import { limits } from './limits';

const stem = (name: string) => name.replace(/\.\w+$/, '');
const has = ({ words }: FoundCommand, flag: RegExp) => words.some((word) => flag.test(word));

/** Whether another of LLVM's tools can go on from what a command writes. */
export function writesIr(command: FoundCommand): boolean {
  if (command.compiler === 'llc') return has(command, /^--?(stop-(before|after)|run-pass)\b/);
  return command.compiler === 'opt' || (command.compiler === 'clang' && has(command, /^-emit-llvm/));
}

/** The file that a command writes of one input, whether or not it is told the name. */
export function outputFor(command: FoundCommand, input: string): string | undefined {
  if (command.output ?? (command.compiler === 'opt' || command.compiler === 'llc')) return command.output;
  if (writesIr(command)) return `${stem(input)}.${has(command, /^-(S|cc1)$/) ? 'll' : 'bc'}`;
  return has(command, /^-c$/) ? `${stem(input)}.o` : undefined;
}

/** Lets each command that reads what an earlier one wrote know of it, as it would in a pipe. */
export function joinThroughFiles(commands: FoundCommand[], sources: FoundSource[]): void {
  const written = new Map<string, FoundCommand>();
  const onlyC = sources.every(({ language }) => !/^(ll|bc|mir)$/.test(language));
  let lastFrontEnd: FoundCommand | undefined;
  for (const command of commands) {
    const [input = ''] = command.inputs;
    if (command.after && !writesIr(command.after)) command.fedBy ??= command.after.compiler;
    if (!command.after && !command.fedBy && command.compiler !== 'gcc' && !passDriverOf(command.compiler)) {
      // llvm-dis and llvm-as change the extension between two compilers.
      const respelled = sources.some(({ name }) => name === input)
        ? ''
        : input.replace(/\.(ll|bc)$/, (end) => (end === '.ll' ? '.bc' : '.ll'));
      // With no IR in the text, opt and llc can only be meant for what clang made.
      const implied = onlyC && command.compiler !== 'clang' ? lastFrontEnd : undefined;
      command.after = written.get(input) ?? written.get(respelled) ?? implied;
    }
    const output = writesIr(command) && outputFor(command, input);
    if (output) written.set(output, command);
    if (command.compiler === 'clang' && writesIr(command)) lastFrontEnd = command;
  }
}

/** A command and those that lead up to it, first to last. */
export function chainTo(last: FoundCommand): FoundCommand[] {
  const chain = [last];
  while (chain[0]!.after && writesIr(chain[0]!.after) && chain.length <= limits.stages) chain.unshift(chain[0]!.after);
  return chain;
}
