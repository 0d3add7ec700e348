// Opens the stages that LTO runs in the linker.
import { openParts, type Linking, type ProgramFile } from '../../analysis/stages/parts';
import type { Part } from '../../analysis/stages/types';
import { errorOf } from '../../base/diagnostics/errors';
import { OptStage } from '../llvm-opt/stage';
import { setUpOptCommand } from '../llvm/ir-commands';
import { hasOtherClang, objectOf } from '../llvm/link';
import type { Context } from '../llvm/tools';
import { chainToAssembly, openCodegen } from './chain';
import { linkTimeFlags, stageFlags, type LtoMode } from './flags';
import { LinkStage, LtoLink, type LinkedModule, type LinkInput } from './lto-link';

/** A source of the program, once its own steps are open. */
export interface CompiledSource {
  name: string;
  part: Part;
  mode: LtoMode | undefined;
  args: string[];
}

/** The parts that run in the linker: for each of its modules the link, the link-time passes and code generation. */
export async function openLinkTime(sources: CompiledSource[], linking: Linking, context: Context): Promise<Part[]> {
  if (hasOtherClang(context)) throw errorOf('lto-needs-own-clang', { toolchain: context.toolchain.id });
  const inputs = sources.map((source) => linkInputOf(source, context));
  // Commands that only link are not kept, so the first file that asks for LTO speaks for the link.
  const leading = sources.find(({ mode }) => mode)!;
  const args = linkTimeFlags(leading.args);
  const [level] = args as [string];
  const linkFlags = [...linking.linkArgs];
  const link = new LtoLink(inputs, linkFlags, level, context);
  const { input: sample, program } = leading.part.chain.whole;
  const machineCode = async () => {
    const paths = await Promise.all(inputs.flatMap(({ mode, content }) => (mode ? [] : content())));
    return paths.filter((path) => path !== undefined);
  };

  const fileOf = (module: LinkedModule): ProgramFile => ({
    heading: module.mode === 'full' ? 'LTO' : `ThinLTO of ${module.sources[0]!.name}`,
    name: `${module.mode === 'full' ? 'the merged module' : module.sources[0]!.name} at link time`,
    async open(firstId, linkedWith) {
      const own = { ...context, linkedWith: async () => [...(await machineCode()), ...(await linkedWith())] };
      const passes = `-passes=${module.mode === 'full' ? 'lto' : 'thinlto'}<${level.slice(1)}>`;
      const opened = await setUpOptCommand(sample, [passes, ...stageFlags(args).opt], firstId + 1, own);
      const setup = { ...opened.setup, linkFlags };
      const { steps } = setup.sequence;
      return chainToAssembly(
        new LinkStage(link, module, firstId, program!.reference, own),
        [{ steps, on: (ir) => new OptStage(setup, ir) }],
        await openCodegen(args, linkFlags, sample, firstId + 1 + steps.length, own),
        (link) => ({ ...program!, link }),
        setup,
      );
    },
    async plain() {
      const { output } = await link.read(module);
      return output === undefined ? undefined : objectOf(output, '.ll', linkFlags, context);
    },
  });
  return openParts(
    link.modules.map(fileOf),
    linking,
    sources.map(({ part }) => part),
  );
}

function linkInputOf({ name, part, mode, args }: CompiledSource, context: Context): LinkInput {
  const { whole } = part.chain;
  const make = async () => {
    const { output } = await whole.compile({});
    return mode || output === undefined
      ? output
      : objectOf(output, whole.outputExtension, stageFlags(args).link, context);
  };
  let made: Promise<string | undefined> | undefined;
  return { name, mode, content: () => (made ??= make()) };
}
