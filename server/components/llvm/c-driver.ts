// Links the C that calls a reproducer's IR into that IR.
import { refusal } from '../../analysis/stages/refusal';
import type { Source } from '../../input/sources';
import type { Reproducer } from '../../input/types';
import { withoutOrigin } from '../../ir/text';
import { ClangCommand } from '../clang/driver-stage';
import { linkFlagsForIr } from './link';
import { LlvmTool, type Context } from './tools';

/** The drivers are `optnone`, so the passes leave them alone. They take the processor from the command, as the IR does. */
export async function withDrivers(
  { reproducer, args }: Source,
  ir: string,
  drivers: Source[],
  context: Context,
): Promise<Reproducer> {
  const { session } = context;
  const paths = [session.scratch.store(ir, '.ll')];
  for (const { reproducer: driver, name } of drivers) {
    const command = await ClangCommand.open(driver, ['-O0', ...linkFlagsForIr(ir, args)], context);
    const compiled = await command.clang.run(command.command(['-emit-llvm']));
    if (compiled.output === undefined) throw refusal('clang', name, compiled, session);
    paths.push(
      session.scratch.store(compiled.output.replace(/ "(target-cpu|target-features|tune-cpu)"="[^"]*"/g, ''), '.ll'),
    );
  }
  const toolchain = await session.compilers.withHelper(context.toolchain, 'llvm-link');
  const linker = await LlvmTool.open('llvm-link', { ...context, toolchain });
  const linked = await linker.run(linker.command(['-S', ...paths]));
  if (linked.output === undefined) throw refusal('llvm-link', reproducer.name, linked, session);
  return { ...reproducer, language: 'll', content: Buffer.from(withoutOrigin(linked.output)) };
}
