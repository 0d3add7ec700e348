// Opens a program of several sources under clang.
import { chainOf, singleStage } from '../../analysis/stages/chain';
import { chainOfParts, openParts, type ProgramFile } from '../../analysis/stages/parts';
import type { Chain } from '../../analysis/stages/types';
import { isCxx } from '../../input/language';
import type { Source } from '../../input/sources';
import { definesMain } from '../../ir/text';
import { buildExecutable, compileObject, plainTranslation } from '../llvm/link';
import type { Context } from '../llvm/tools';
import { openOptimiser } from './chain';
import { ClangCommand } from './driver-stage';
import { ltoModeOf, stageFlags, unoptimised, withoutLto } from './flags';
import { openLinkTime } from './link-time';
import { WholeBuildStage } from './whole-build';

type OpenSource = (source: Source, firstId: number, context: Context) => Promise<Chain>;

/** `-cc1` never links, and neither does a command whose IR goes to another. */
export const linkTimeModeOf = ({ reproducer, args }: Source) =>
  args[0] === '-cc1' || reproducer.laterStages?.length ? undefined : ltoModeOf(args);

/** Sources that clang links into one program, with or without LTO. `openSource` opens one that has none. */
export async function openProgram(sources: Source[], openSource: OpenSource, context: Context): Promise<Chain> {
  const { session } = context;
  const commands = await Promise.all(sources.map((it) => ClangCommand.open(it.reproducer, it.args, context)));
  const files = sources.map((source, index): ProgramFile => {
    const { name, args } = source;
    const isPreLink = linkTimeModeOf(source) !== undefined;
    return {
      heading: name,
      name: isPreLink ? `${name} before the link` : name,
      open: (firstId, linkedWith) =>
        (isPreLink ? openPreLink : openSource)(source, firstId, { ...context, linkedWith }),
      plain() {
        const flags = session.judging.reference ?? unoptimised(args);
        return compileObject([...withoutLto(flags), ...commands[index]!.source()], context);
      },
    };
  });
  const hasCxx = sources.some(({ reproducer }) => isCxx(reproducer.language));
  const linkArgs = [...new Set(sources.flatMap(({ args }) => stageFlags(args).link)), ...(hasCxx ? ['-lstdc++'] : [])];
  const linking = { session, linkArgs };
  const compiled = await openParts(files, linking);

  const opened = sources.map((source, at) => ({ ...source, part: compiled[at]!, mode: linkTimeModeOf(source) }));
  const frontEndsRan = compiled.every(({ chain }) => chain.first.component);
  const linkTime = frontEndsRan && opened.some(({ mode }) => mode) ? await openLinkTime(opened, linking, context) : [];
  const linked = [...opened.flatMap(({ part, mode }) => (mode && frontEndsRan ? [] : part)), ...linkTime];
  const hasMain = compiled.some(({ chain }) => definesMain(chain.first.input));
  const link = (args: string[]) => buildExecutable([...plainTranslation, ...args], context);
  const chain = chainOfParts([...compiled, ...linkTime], { ...linking, linked, link: hasMain ? link : undefined });

  const { program } = chain.whole;
  const isOneBuild = sources.every(({ reproducer }) => !reproducer.laterStages?.length);
  if (!program || !isOneBuild || session.judging.testScript !== undefined) return chain;
  return { ...chain, literal: () => singleStage(new WholeBuildStage(commands, linkArgs, program, context)) };
}

async function openPreLink({ reproducer, args }: Source, firstId: number, context: Context): Promise<Chain> {
  const command = await ClangCommand.open(reproducer, args, context);
  const optimiser = await openOptimiser(command, firstId);
  if ('diagnoses' in optimiser) return singleStage(optimiser);
  const program = command.program(optimiser.program!.link);
  return chainOf(optimiser, [], { judgedStage: 0, outputExtension: '.ll', program });
}
