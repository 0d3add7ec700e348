// Finds the target that a command's flags imply, by asking the compiler which one accepts them.
import { chunk } from 'lodash-es';
import type { Compiler } from '../../analysis/component';
import { tripleIn } from '../../ir/text';
import { LlvmTool } from './tools';
import { sampleFunction } from './versions/abilities';

export const namesTarget = (args: readonly string[]) =>
  args.some((arg) => /^--?(target|mtriple|triple|arch)(=|$)/.test(arg));

/** The first target in the compiler's own list that takes all the `-m` flags without a word. */
export const impliedTarget: NonNullable<Compiler['impliedTarget']> = async (
  { compiler, content },
  args,
  toolchain,
  session,
) => {
  const isDriver = compiler === 'clang';
  const flags = args.filter((arg) => (isDriver ? /^-m(?!llvm)/ : /^--?m(cpu|attr)=/).test(arg));
  const isChosen =
    namesTarget(args) || (!isDriver && (tripleIn(content.toString()) ?? args.some((arg) => /^--?march/.test(arg))));
  if (!flags.length || isChosen || args[0] === '-cc1') return undefined;
  const tool = await LlvmTool.open(isDriver ? 'clang' : 'llc', { toolchain, session });
  const [path, extra] = isDriver
    ? [session.scratch.store('', '.c'), ['-Werror', '-fsyntax-only']]
    : [session.scratch.store(sampleFunction, '.ll'), ['-O0', '-o', '-']];
  const accepts = async (given: string[]) => {
    const { output, process } = await tool.list([...given, ...extra, path]);
    return output !== undefined && !process.stderr;
  };
  if (await accepts(flags)) return undefined;
  // Some targets take any value, as they never read it.
  const garbled = flags.map((flag) => flag.replace('=', '=no'));
  const knows = async (target: string) =>
    (await accepts([target, ...flags])) && (!flags.join().includes('=') || !(await accepts([target, ...garbled])));
  //     aarch64     - AArch64 (little endian)
  const names = (await tool.ask(isDriver ? '-print-targets' : '--version')).match(/(?<=^ {4})[\w-]+(?= +- )/gm) ?? [];
  const targets = names.map(
    (name) => `${isDriver ? '--target' : '-mtriple'}=${name.replace('x86-64', 'x86_64')}-linux-gnu`,
  );
  for (const batch of chunk(targets, 2 * session.runner.jobs)) {
    const found = batch[(await Promise.all(batch.map(knows))).indexOf(true)];
    if (!found) continue;
    // The driver lets a flag choose between the 32-bit and the 64-bit form of a target.
    const effective = isDriver && (await tool.list([found, ...flags, '-print-effective-triple'])).output?.trim();
    return effective ? `--target=${effective}` : found;
  }
  return undefined;
};
