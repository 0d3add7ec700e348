// Reads mlir-opt's flags as steps, and writes them again with some left out.
import { partition } from 'lodash-es';
import type { StepInfo } from '../../analysis/stages/types';

/** A pass, or a pass manager with its passes. */
interface Element {
  text: string;
  inner?: Element[];
}

export interface Pipeline {
  steps: StepInfo[];
  /** The flags that run only these steps. */
  flagsFor(steps: readonly number[] | undefined): string[];
}

export const [parseStep, verifyStep] = [0, 1];

export const nameOf = (word: string) => /^-*([^={\s]*)/.exec(word)![1]!;

/** `builtin.module(cse,func.func(canonicalize{top-down=false}))`. An option's value may hold any bracket. */
export function parseElements(text: string): Element[] {
  const open: Element[][] = [[]];
  let [word, braces, quote] = ['', 0, ''];
  const endWord = () => {
    if (word.trim()) open.at(-1)!.push({ text: word.trim() });
    word = '';
  };
  for (const character of text) {
    if (braces > 0 && /["']/.test(character)) quote = quote === character ? '' : quote || character;
    if (!quote) braces += Number(character === '{') - Number(character === '}');
    if (braces > 0 || !'(),'.includes(character)) word += character;
    else if (character === '(') {
      const manager = { text: word.trim(), inner: [] };
      open.at(-1)!.push(manager);
      open.push(manager.inner);
      word = '';
    } else {
      endWord();
      if (character === ')' && open.length > 1) open.pop();
    }
  }
  endWord();
  return open[0]!;
}

/** With each value joined to its option. */
export function joined(args: readonly string[]): string[] {
  const words: string[] = [];
  for (const word of args) words.push(word.startsWith('-') || words.length === 0 ? word : `${words.pop()}=${word}`);
  return words;
}

export const isPipelineFlag = (word: string) => /^--?(p|pass-pipeline)=/.test(word);

/** Each of `args` is one option. `isPass` tells those that name a pass. */
export function pipelineOf(args: readonly string[], isPass: (name: string) => boolean): Pipeline {
  const [passes, options] = partition(args, (word) => isPipelineFlag(word) || isPass(nameOf(word)));
  const textual = passes.find(isPipelineFlag);
  // mlir-opt refuses both kinds at once, and is left to say so.
  const others = textual ? passes.filter((word) => word !== textual) : [];
  const elements = textual ? parseElements(textual.replace(/^.*?=/, '')) : passes.map((text): Element => ({ text }));
  const steps: StepInfo[] = ['parse', 'verify'].map((name, id) => ({
    id,
    name,
    text: name,
    nesting: [],
    required: true,
  }));
  const ids = new Map<Element, number>();
  const list = (element: Element, nesting: string[]) => {
    const { text, inner } = element;
    if (inner) return inner.forEach((it) => list(it, [...nesting, text]));
    ids.set(element, steps.length);
    steps.push({ id: steps.length, name: nameOf(text), text: text.replace(/^-+/, ''), nesting });
  };
  for (const element of elements) list(element, []);

  const written = (element: Element, kept: readonly number[] | undefined): string[] => {
    if (!element.inner) return !kept || kept.includes(ids.get(element)!) ? [element.text] : [];
    const inner = element.inner.flatMap((it) => written(it, kept));
    return inner.length > 0 ? [`${element.text}(${inner.join()})`] : [];
  };
  return {
    steps,
    flagsFor(kept) {
      const left = elements.flatMap((it) => written(it, kept));
      return [...options, ...others, ...(textual && left.length > 0 ? [`--pass-pipeline=${left.join()}`] : left)];
    },
  };
}

// {-# external_resources: { mlir_reproducer: { pipeline: "builtin.module(cse)", disable_threading: false } } #-}
export function reproducerPipeline(text: string): string | undefined {
  const [, escaped] = /\bmlir_reproducer: *\{[^"]*?\bpipeline: *"((?:\\.|[^"\\])*)"/.exec(text) ?? [];
  return escaped?.replace(/\\([\dA-F]{2}|.)/g, (_, it: string) => (it[1] ? String.fromCharCode(parseInt(it, 16)) : it));
}
