// Asks a tool which options its release has.
import type { LlvmTool } from '../tools';

/** A function with a loop, as passes over loops show themselves on no other. */
export const sampleFunction = `
define void @sample(i1 %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
`;

export async function hasOption(tool: LlvmTool, flag: string): Promise<boolean> {
  const [help, name] = [await tool.help(), flag.replace(/^-+|=.*/g, '')];
  return [' ', '='].some((end) => help.includes(` --${name}${end}`) || help.includes(` -${name}${end}`));
}

/** From LLVM 19 on, a debug counter takes ranges in place of `-skip` and `-count`. */
export const hasCounterRanges = (tool: LlvmTool) => hasOption(tool, 'debug-counter-break-on-last');

/** From LLVM 22 on, `-opt-disable` skips any pass that bisection can. It turns bisection off. */
export const canDisableByName = (tool: LlvmTool) => hasOption(tool, 'opt-disable');

/** Before LLVM 22, only a build with assertions counts. `args` are those of a run that must tick the counter. */
export async function hasWorkingCounters(tool: LlvmTool, counter: string, args: readonly string[]): Promise<boolean> {
  if (tool.tool.assertions) return true;
  const { process } = await tool.run(tool.command([`-debug-counter=${counter}=0`, '-print-debug-counter', ...args]));
  // dagcombine                      : {5,0}
  return new RegExp(`^${counter} *: \\{[1-9]`, 'm').test(process.stderr);
}
