// Shortens the flags and the pipeline of a failing command.
import { splitPipelineFlags } from '../pass-sequence';
import { parsePipeline, printPipeline, type PipelineNode } from '../pipeline';

// Without these a test would mean something else, or do so on another machine.
const targetFlag = /^--?(mtriple|march|run-pass|start-(before|after))\b/;

/** Takes one simplification after another, for as long as the command still fails. */
export async function shortenCommand(args: string[], stillFails: (args: string[]) => Promise<boolean>) {
  const tried = new Set([JSON.stringify(args)]);
  for (;;) {
    let shorter: string[] | undefined;
    for (const candidate of shorterCommands(args)) {
      if (tried.has(JSON.stringify(candidate))) continue;
      tried.add(JSON.stringify(candidate));
      if (!(await stillFails(candidate))) continue;
      shorter = candidate;
      break;
    }
    if (!shorter) return args;
    args = shorter;
  }
}

/** The boldest come first. */
function* shorterCommands(args: string[]): Generator<string[]> {
  const { pipelines, others } = splitPipelineFlags(args);
  const passesFlag = (text: string) => (text ? [`-passes=${text}`] : []);
  const current = pipelines.join(',');
  // llc takes -O2 too, but not as a pipeline.
  if (!args.some((arg) => arg.startsWith('-passes='))) return yield* withoutOneFlag(args);
  for (const flags of withoutOneFlag(others)) yield [...passesFlag(current), ...flags];
  const pipeline = parsePipeline(current);
  for (const simpler of [bare(pipeline), ...simplerPipelines(pipeline)]) {
    if (simpler.length) yield [...passesFlag(printPipeline(simpler)), ...others];
  }
}

function* withoutOneFlag(flags: string[]): Generator<string[]> {
  const isOptional = (flag: string) => flag.startsWith('-') && !targetFlag.test(flag);
  yield flags.filter((flag) => !isOptional(flag));
  for (const [index, flag] of flags.entries()) if (isOptional(flag)) yield flags.toSpliced(index, 1);
}

const withoutParameters = (text: string) => text.replace(/<.*/s, '');

/** The names alone. opt finds the pass managers itself. */
function bare(nodes: PipelineNode[]): PipelineNode[] {
  return nodes.flatMap(({ text, children }) => (children ? bare(children) : { text: withoutParameters(text) }));
}

/** Each with one change: without a pass, a pass manager or a parameter. */
function* simplerPipelines(nodes: PipelineNode[]): Generator<PipelineNode[]> {
  for (const [index, { text, children }] of nodes.entries()) {
    yield nodes.toSpliced(index, 1);
    if (children) yield nodes.toSpliced(index, 1, ...children);
    for (const shorter of fewerParameters(text)) yield nodes.with(index, { text: shorter, children });
    for (const inner of simplerPipelines(children ?? []))
      if (inner.length) yield nodes.with(index, { text, children: inner });
  }
}

function fewerParameters(text: string): string[] {
  const name = withoutParameters(text);
  if (name === text) return [];
  const parameters = text.slice(name.length + 1, -1).split(';');
  const withoutEach = parameters.map((_, index) => `${name}<${parameters.toSpliced(index, 1).join(';')}>`);
  return parameters.length > 1 ? [name, ...withoutEach] : [name];
}
