// Reads what a report's prose says of the compiler, its flags and the pass.
import { passDriverOf } from '../base/protocol/pass-drivers';
import type { CompilerName } from '../base/protocol/report';
import { headingOf } from './claims';
import { commandsInLine, type FoundCommand } from './commands';
import type { FoundSource } from './findings';
import { compilersFor, isC } from './language';
import { textOf, type Line } from './lines';
import { flagsInSentence, hasEnglish } from './sentences';

const forGcc =
  /\bgcc\b|\bg\+\+|internal compiler error|during (GIMPLE|RTL|IPA) pass|tree-optimization|rtl-optimization/i;
const forLlc = /\bllc\b|Cannot select|SelectionDAG|DAGCombine|GlobalISel|Bad machine code|Running pass '/i;
const backEndTag = /\[(DAG|SDAG|ISel|GISel|CodeGen\w*|RegAlloc\w*|Machine\w+)\]|\bllvm:codegen|\bbackend:/i;
const triples: [RegExp, string][] = [
  [/(\[|backend:)(AArch64|SVE)/i, 'aarch64-linux-gnu'],
  [/(\[|backend:)RISC-?V/i, 'riscv64-linux-gnu'],
  [/(\[|backend:)X86/i, 'x86_64-linux-gnu'],
  [/(\[|backend:)ARM\b/i, 'armv7-linux-gnueabihf'],
  [/(\[|backend:)(PowerPC|PPC)/i, 'powerpc64le-linux-gnu'],
  [/(\[|backend:)SystemZ/i, 's390x-linux-gnu'],
  [/(\[|backend:)LoongArch/i, 'loongarch64-linux-gnu'],
  [/(\[|backend:)AMDGPU/i, 'amdgcn-amd-amdhsa'],
  [/(\[|backend:)NVPTX/i, 'nvptx64-nvidia-cuda'],
  [/(\[|backend:)WebAssembly/i, 'wasm32'],
];

/** What a report's sentences say of the command, short of giving it. */
export class Mentions {
  private readonly text: string;
  private readonly heading: string;
  private readonly flags: { phrase: string; origin: string }[];
  readonly triple: string | undefined;
  /** Words that may name a pass: from the stack, the title and labels, the compiler's files, and then the rest. */
  readonly words: string[];

  constructor(prose: Line[]) {
    this.text = textOf(prose);
    this.heading = headingOf(prose);
    this.triple = triples.find(([tag]) => tag.test(this.heading))?.[1];
    const sentences = prose.filter(({ text }) => hasEnglish(text) || /^[\w #*]{0,40}:?\s*`*-\w|`-/.test(text));
    this.flags = sentences
      .slice(0, 2000)
      .filter(({ text }) => !/Program arguments|Configured with/.test(text))
      .flatMap(({ text, number }) =>
        flagsInSentence(text).map((phrase) => ({ phrase, origin: `the flags on line ${number}` })),
      )
      .slice(0, 16);
    const all = (pattern: RegExp) => [...this.text.matchAll(pattern)].slice(0, 200).map((match) => match[1]!);
    const words = [
      ...all(/Running pass "([\w-]{1,80})[<"]/g).reverse(),
      ...wordsAndPairs(this.heading),
      ...all(/\b(\w{1,80})Pass::run/g),
      ...all(/\blib\/(?:Transforms\/\w{1,40}|Analysis)\/(\w{1,80})\.cpp/g),
      ...wordsAndPairs(textOf(sentences).slice(0, 8000)),
    ];
    this.words = [...new Set(words)];
  }

  /** The compilers to try on a source that has no command. */
  compilersFor({ language }: FoundSource): CompilerName[] {
    if (language === 'mir' || passDriverOf(language)) return compilersFor(language);
    if (isC(language)) {
      const said = [this.heading, this.text].find((text) => forGcc.test(text) || /\bclang|\bllvm/i.test(text)) ?? '';
      return forGcc.test(said) && !/\bclang|\bllvm/i.test(said) ? ['gcc'] : ['clang'];
    }
    if (forLlc.test(this.text) || backEndTag.test(this.heading)) return ['llc', 'opt'];
    return this.triple ? ['opt', 'llc'] : ['opt'];
  }

  /** Flags without a program, as commands of `compiler`. Those that choose no level and no pass are `partial`. */
  commandsOf(compiler: CompilerName): { whole: FoundCommand[]; partial: FoundCommand[] } {
    const commands = this.flags
      .filter(({ phrase }) => suits(phrase, compiler))
      .flatMap(({ phrase, origin }) => commandsInLine(`${compiler} ${phrase}`, origin).slice(0, 1))
      .map((command) => ({ ...command, fromProse: true }));
    const isWhole = ({ words }: FoundCommand) =>
      !!passDriverOf(compiler) || words.some((word) => /^--?(O.|(p|passes|run-pass|start-\w+)(=|$))/.test(word));
    // A report gives -O0 as the level that works.
    const whole = commands
      .filter(isWhole)
      .sort((a, b) => Number(a.words.includes('-O0')) - Number(b.words.includes('-O0')));
    return { whole, partial: commands.filter((command) => !isWhole(command)) };
  }
}

function suits(phrase: string, compiler: CompilerName): boolean {
  if (passDriverOf(compiler)) return true;
  if (/(^| )--?(p|passes)[= ]/.test(phrase)) return compiler === 'opt';
  if (/(^| )--?(run-pass|start-(before|after)|global-isel)\b/.test(phrase)) return compiler === 'llc';
  const forDriver =
    /(^| )(-f(?!orce-|ast-isel)|-mllvm|-std=|--param|--?target|-Xclang|-W|-g\b|-m(?!triple|attr|cpu|arch))/.test(
      phrase,
    );
  return compiler === 'opt' || compiler === 'llc' ? !forDriver : forDriver || /(^| )-(O|march|mcpu)/.test(phrase);
}

/** "loop vectorizer" names a pass as well as "LoopVectorizer" does. */
function wordsAndPairs(text: string): string[] {
  const words = text.replace(/https?:\S+/g, '').match(/[A-Za-z][\w-]{1,60}/g) ?? [];
  return words.flatMap((word, index) => [word + (words[index + 1] ?? ''), word]);
}
