// Opens a reproducer under mlir-opt.
import type { Compiler } from '../../analysis/component';
import { singleStage } from '../../analysis/stages/chain';
import { refusal } from '../../analysis/stages/refusal';
import { safeFlags } from '../../input/flags';
import type { Context } from '../llvm/tools';
import { isPipelineFlag, joined, nameOf, pipelineOf, reproducerPipeline } from './pipeline';
import { MlirStage } from './stage';
import { isRejected, openTool } from './tool';

/** From the sections of the tool's help. */
async function registered(context: Context): Promise<Record<'passes' | 'pipelines', string[]>> {
  const help = await (await openTool(context)).ask('--help');
  const namesUnder = (title: string) =>
    new RegExp(`^ +${title}:\\n([^]*?)^( {1,4}Pass Pipelines:| {2}--)`, 'm')
      .exec(help)?.[1]
      ?.match(/(?<=^ {6}--)[\w-]+/gm) ?? [];
  return { passes: namesUnder('Passes'), pipelines: namesUnder('Pass Pipelines') };
}

/** A registered pipeline hides its passes, and the tool can spell them out. */
async function expanded(args: string[], context: Context): Promise<string[]> {
  const { passes, pipelines } = await registered(context);
  if (!args.some((word) => pipelines.includes(nameOf(word)))) return args;
  const tool = await openTool(context);
  const { process } = await tool.list([...args, '--dump-pass-pipeline', '/dev/null']);
  const flag = `--pass-pipeline=${/^[\w.]+\(.*\)$/m.exec(process.stderr)?.[0]}`;
  // Some options are not printed as they are read.
  if ((await tool.list([flag, '/dev/null'])).output === undefined) return args;
  return [...args.filter((word) => ![...passes, ...pipelines].includes(nameOf(word))), flag];
}

export const mlirOpt: Compiler = {
  name: 'mlir-opt',
  family: 'llvm',
  usualLevels: ['--canonicalize'],

  /** The first has no pass, as parsers and verifiers crash too. */
  async namedFlags({ leads }, toolchain, session) {
    const { passes } = await registered({ toolchain, session });
    const bare = (name: string) => name.toLowerCase().replace(/\W|pass$/g, '');
    const named = (leads?.words ?? []).flatMap((word) => passes.find((pass) => bare(pass) === bare(word)) ?? []);
    return [[], ...[...new Set(named)].slice(0, 4).map((pass) => [`--${pass}`])];
  },

  unoptimised: (args) => args.filter((word) => /^--?(allow-unregistered|split-input)/.test(word)),
  textFlags: () => [],

  async open(reproducer, given, toolchain, session) {
    const context = { toolchain, session };
    const { passes, pipelines } = await registered(context);
    const isPass = (name: string) => passes.includes(name) || pipelines.includes(name);
    const input = reproducer.content.toString();
    const args = joined(given).filter((word) => !/^(run-reproducer|mlir-disable-threading)$/.test(nameOf(word)));
    const stored = !args.some((word) => isPipelineFlag(word) || isPass(nameOf(word))) && reproducerPipeline(input);
    if (stored) args.push(...safeFlags('mlir-opt', [`--pass-pipeline=${stored}`]));
    const pipeline = pipelineOf(await expanded(args, context), isPass);
    const stage = new MlirStage({ reproducer, pipeline, context, tool: await openTool(context) }, input);
    // In later trials an error is an output, as it is the right answer to invalid input.
    const first = await stage.compile({ timeoutSeconds: 1 });
    if (isRejected(first) && !first.crash) throw refusal('mlir-opt', reproducer.name, first, session);
    return singleStage(stage);
  },
};
