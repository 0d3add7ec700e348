// Handles the ways in which pipelines differ between releases.
import type { PipelineNode } from '../pipeline';

/** LLVM 21 and 22 print this without the pass inside it, and it then does nothing when it is asked for. */
const unswitchWrapper = 'extra-simple-loop-unswitch-passes';
const unswitch = 'simple-loop-unswitch';

/** Puts the wrapper's pass in its place, as earlier releases print it. It has the parameters of the one before. */
export function withWrappersOpened(pipeline: PipelineNode[]): PipelineNode[] {
  let latest: string | undefined;
  const open = (nodes: PipelineNode[]): PipelineNode[] =>
    nodes.map(({ text, children }) => {
      if (text.startsWith(unswitch)) latest = text;
      return { text: text === unswitchWrapper ? (latest ?? text) : text, children: children && open(children) };
    });
  return open(pipeline);
}

/** From LLVM 23 on, `opt` answers `-Os` and `-Oz` with this. It looks like a crash, and is none. */
export const refusesSizeLevel = (stderr: string) =>
  /^LLVM ERROR: The optimization level "O[sz]" is no longer supported/m.test(stderr);

/** What takes their place: `-O2`, with the attributes that clang gives every function. */
export function withoutSizeLevel(pipeline: string): { pipeline: string; flags: string[] } {
  const attributes = /[<;]Oz[;>]/.test(pipeline) ? ['optsize', 'minsize'] : ['optsize'];
  return {
    pipeline: pipeline.replace(/(?<=[<;])O[sz](?=[;>])/g, 'O2'),
    flags: attributes.map((attribute) => `-force-attribute=${attribute}`),
  };
}
