// Builds a program whose files are compiled apart and then linked.
import { memoByText } from '../../base/storage/memo';
import type { Session } from '../session';
import { under } from './chain';
import type { Chain, Compilation, Compiled, LinkedWith, Part } from './types';

/** One file of a program, as a compiler knows it. */
export interface ProgramFile {
  /** On the timeline. */
  heading: string;
  /** As `Part.name`. */
  name: string;
  open(firstId: number, linkedWith: LinkedWith): Promise<Chain>;
  /** The path of the file, built without optimisation. Undefined where it does not build. */
  plain(): Promise<string | undefined>;
}

export interface Linking {
  session: Session;
  /** What any link of the program needs. */
  linkArgs: readonly string[];
}

/** Opens files that are compiled apart and linked together. Their steps follow those of `startsFrom`. */
export async function openParts(
  files: readonly ProgramFile[],
  { session, linkArgs }: Linking,
  startsFrom: readonly Part[] = [],
): Promise<Part[]> {
  const siblings: Part[] = [];
  const memo = memoByText<string | undefined>();
  const plain = (index: number) => memo([`plain ${index}`], files[index]!.plain);
  const optimised = (index: number) =>
    memo([`optimised ${index}`], async () => {
      const { whole } = siblings[index]!.chain;
      const { output } = await whole.compile({});
      return output === undefined ? undefined : session.scratch.store(output, whole.outputExtension);
    });
  const allBut = async (own: number, optimisedBefore: number) => {
    const others = [...files.keys()].filter((index) => index !== own);
    const paths = await Promise.all(others.map((index) => (index < optimisedBefore ? optimised : plain)(index)));
    return [...paths.filter((path) => path !== undefined), ...linkArgs];
  };

  for (const [index, file] of files.entries()) {
    const firstId = [...startsFrom, ...siblings].reduce((sum, { chain }) => sum + chain.whole.steps.length, 0);
    const open = async (optimisedBefore: number) => {
      const chain = await file.open(firstId, () => allBut(index, optimisedBefore));
      return { ...chain, whole: withSteps(chain.whole, under(file.heading, chain.whole.steps)) };
    };
    const linkedWith = () => allBut(index, 0);
    siblings.push({
      name: file.name,
      chain: await open(0),
      startsFrom,
      siblings,
      linkedWith,
      plain: () => plain(index),
      withEarlierOptimised: () => open(index),
    });
  }
  return siblings;
}

/** The same compilation, as the timeline lists it. */
export function withSteps(whole: Compilation, steps: Compilation['steps']): Compilation {
  const { input, outputExtension, probe, program, refinable, rules } = whole;
  return {
    ...{ steps, input, outputExtension, probe, program, refinable, rules },
    get assertions() {
      return whole.assertions;
    },
    compile: (variant) => whole.compile(variant),
  };
}

// As `split-file` reads it, and a comment in the file that follows.
const separatorFor = (extension: string, index: number) =>
  `${extension === '.ll' ? ';' : '#'}--- faultline-part-${index}${extension}\n`;
const separator = /^[;#]--- faultline-part-\d+(\.\w+)\n/m;

interface Ending extends Linking {
  /** The parts whose outputs make the program. */
  linked: readonly Part[];
  /** Absent where no file defines `main`. */
  link?(args: string[]): Promise<string | undefined>;
}

/** The whole build. Its output is that of each linked part, one after another. */
export function chainOfParts(parts: readonly Part[], { linked, link, linkArgs, session }: Ending): Chain {
  const { first, later, whole: leading } = parts[0]!.chain;
  const piecesOf = (output: string) => {
    const [, ...pieces] = output.split(separator);
    return pieces.flatMap((text, at) => (at % 2 ? session.scratch.store(text, pieces[at - 1]!) : []));
  };
  const linkAll = link && ((output: string) => link([...piecesOf(output), ...linkArgs]));
  const whole: Compilation = {
    steps: parts.flatMap(({ chain }) => chain.whole.steps),
    input: parts.flatMap(({ chain, startsFrom }) => (startsFrom.length > 0 ? [] : chain.whole.input)).join('\n'),
    outputExtension: linked.at(-1)!.chain.whole.outputExtension,
    get assertions() {
      return parts.every(({ chain }) => chain.whole.assertions);
    },
    program: linkAll && leading.program && { ...leading.program, link: linkAll },
    async compile(variant) {
      let compiled: Compiled | undefined;
      let output = '';
      for (const [index, part] of parts.entries()) {
        const { whole } = part.chain;
        compiled = await whole.compile({ ...variant, input: undefined });
        if (compiled.output === undefined) return index === 0 ? compiled : { ran: { on: part.name }, ...compiled };
        if (linked.includes(part)) output += `${separatorFor(whole.outputExtension, index)}${compiled.output}\n`;
      }
      return { ...compiled!, output, lastStage: undefined };
    },
  };
  const optimisedOnly = (chosen: readonly Part[], compiled: Compiled): Compilation => {
    const pieces = compiled.output!.split(new RegExp(`(?=${separator.source.replace(/[()]/g, '')})`, 'm'));
    const output = pieces.filter((_, index) => chosen.includes(parts[index]!)).join('');
    const linkWithPlain = async () => {
      const plain = await Promise.all(parts.filter((part) => !chosen.includes(part)).map((part) => part.plain()));
      return link!([...piecesOf(output), ...plain.filter((path) => path !== undefined), ...linkArgs]);
    };
    return {
      ...withSteps(whole, whole.steps),
      program: { ...whole.program!, link: linkWithPlain },
      compile: async () => ({ ...compiled, output }),
    };
  };
  const isMixable = whole.program && linked.length === parts.length;
  return {
    first,
    later,
    whole,
    parts,
    optimisedOnly: isMixable ? optimisedOnly : undefined,
    diagnostics: parts.flatMap(({ chain }) => chain.diagnostics ?? []),
  };
}

/** With `-r`, the link gives an object for a larger program, which has its own libraries. */
export const mathLibraryFor = (linkArgs: readonly string[]) => (linkArgs.includes('-r') ? [] : ['-lm']);
