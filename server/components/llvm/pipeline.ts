// Parses and prints the pipelines of the new pass manager.
import type { StepInfo } from '../../analysis/stages/types';
import { errorOf } from '../../base/diagnostics/errors';

/** A pass, or a pass manager with its children. `text` includes the parameters: `function<eager-inv>`. */
export interface PipelineNode {
  text: string;
  children?: PipelineNode[];
}

const deepestNesting = 64;

/** Reads a pipeline such as `function<eager-inv>(sroa<modify-cfg>,loop-mssa(licm)),globaldce`. */
export function parsePipeline(text: string): PipelineNode[] {
  const malformed = (why: string) => errorOf('malformed-pipeline', { why }).offering('edit-command');
  const top: PipelineNode[] = [];
  const open = [top];
  let word = '';
  let angles = 0;
  const endWord = () => {
    if (word) open.at(-1)!.push({ text: word });
    word = '';
  };
  for (const character of text.trim()) {
    if (character === '<') angles++;
    if (character === '>' && angles > 0) angles--;
    if (angles > 0 || !'(),'.includes(character)) word += character;
    else if (character === '(') {
      const children: PipelineNode[] = [];
      open.at(-1)!.push({ text: word, children });
      word = '';
      if (open.push(children) > deepestNesting) throw malformed(`is nested more than ${deepestNesting} deep`);
    } else {
      endWord();
      if (character === ')' && open.pop() === top) throw malformed('has a ")" too many');
    }
  }
  endWord();
  if (open.length > 1 || angles > 0) throw malformed('has a bracket that is never closed');
  return top;
}

/** With `keep`, only those steps stay, inside their own pass managers. */
export function printPipeline(pipeline: PipelineNode[], keep?: ReadonlySet<number>): string {
  let nextId = 0;
  const print = (nodes: PipelineNode[]): string =>
    nodes
      .map(({ text, children }) => {
        if (!children) return !keep || keep.has(nextId++) ? text : '';
        const inner = print(children);
        return inner && `${text}(${inner})`;
      })
      .filter(Boolean)
      .join(',');
  return print(pipeline);
}

/** The function pipelines within a pipeline, without the pass managers around them. */
export function functionsOf(pipeline: PipelineNode[]): PipelineNode[] {
  return pipeline.flatMap(({ text, children = [] }) =>
    passName(text) === 'function' ? [{ text: 'function', children }] : functionsOf(children),
  );
}

/** The passes in order, numbered from 0. */
export function stepsOf(pipeline: PipelineNode[]): StepInfo[] {
  const steps: StepInfo[] = [];
  const visit = (nodes: PipelineNode[], nesting: string[]) => {
    for (const { text, children } of nodes) {
      if (children) visit(children, [...nesting, passName(text)]);
      else steps.push({ id: steps.length, name: passName(text), text, nesting });
    }
  };
  visit(pipeline, []);
  return steps;
}

/** Drops parameters, but not the analysis that says what `print<…>` or `require<…>` is. */
function passName(text: string): string {
  return /^(print|require|invalidate|verify)</.test(text) ? text : text.replace(/<.*/s, '');
}
