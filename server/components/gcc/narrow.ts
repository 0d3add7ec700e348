// Narrows a C program that goes wrong to the functions whose optimisation does it.
import { callsIn, captureRuntime, eventKinds, numberIn } from '../../analysis/capture/log';
import type { Judge } from '../../analysis/judges/judge';
import { fewestWorthNarrowing, guiltyFunctions } from '../../analysis/search/narrow-program';
import type { Session } from '../../analysis/session';
import type { Chain, Narrowed, Standalone } from '../../analysis/stages/types';
import type { Declaration } from '../../base/c-declarations';
import { declarationsIn, depthAfter, isWord, neededBy } from '../../base/c-declarations';
import { unless } from '../../base/diagnostics/errors';

interface Definition {
  name: string;
  declaration: Declaration;
  /** The offset of its opening brace. */
  body: number;
  parameters: { name: string; isNumber: boolean }[];
}

/** Those that are inline on request are left alone, as GCC refuses to inline across levels. */
function definitionsIn(all: Declaration[]): Definition[] {
  return all.flatMap((declaration) => {
    const words = declaration.tokens.map(({ text }) => text);
    const brace = words.indexOf('{');
    if (words.at(-1) !== '}' || words[brace - 1] !== ')' || words.slice(0, brace).some((it) => /inline|^=$/.test(it)))
      return [];
    let [open, depth] = [brace - 1, -1];
    while (depth < 0 && open > 0) depth += depthAfter(words[--open]!);
    const list = words.slice(open + 1, brace - 1).join(' ');
    const parameters = /^(void)?$/.test(list)
      ? []
      : list.split(',').map((it) => ({ name: it.match(/\w+/g)?.at(-1) ?? '', isNumber: !/[*[(]/.test(it) }));
    return {
      name: words.slice(0, open).findLast(isWord) ?? '',
      declaration,
      body: declaration.tokens[brace]!.at,
      parameters,
    };
  });
}

/** `reopen` opens the same compile on another text. Each trial compiles the other functions at -O0. */
export async function narrowSource(
  source: string,
  args: string[],
  { session }: { session: Session },
  reopen: (text: string, more?: string[]) => Promise<Chain>,
  judge: Judge,
): Promise<Narrowed | undefined> {
  const declarations = declarationsIn(source);
  const definitions = definitionsIn(declarations);
  if (definitions.length < fewestWorthNarrowing && !judge.isSlow) return undefined;
  const optimisingOnly = (chosen: Definition[]) =>
    definitions
      .filter((it) => !chosen.includes(it))
      .reduceRight(
        (text, { declaration: { from } }) =>
          `${text.slice(0, from)}__attribute__((optimize("O0"))) ${text.slice(from)}`,
        source,
      );
  const fails = async (chosen: Definition[]) =>
    (await judge.trial((await reopen(optimisingOnly(chosen))).whole, {})).outcome === 'fail';
  const chosen = await unless(['bad-input'], guiltyFunctions(definitions, fails, session));
  if (!chosen) return undefined;

  /** With the declarations that the function needs, and a `main` that passes it the numbers of real calls. */
  const standalone = async (): Promise<Standalone | undefined> => {
    const { name, parameters, body, declaration } = chosen.at(-1)!;
    if (name === 'main' || !judge.capture) return undefined;
    const record = parameters.map(
      (it, at) => `faultline_value(${eventKinds.indexOf('argument')}, ${at}, &${it.name}, sizeof ${it.name}, 0);`,
    );
    const hooks =
      'void faultline_begin(void *), faultline_value(int, long, const void *, long, long), faultline_end(void);';
    const recording = `${source.slice(0, body + 1)} { ${hooks} faultline_begin(__builtin_frame_address(0)); ${record.join(' ')} faultline_end(); }${source.slice(body + 1)}`;
    const { program } = (await reopen(recording, ['-fPIC', captureRuntime(session)])).whole;
    const built = await program?.reference();
    const calls = (built ? callsIn(await judge.capture(built)) : []).map((events) =>
      parameters
        .map(({ isNumber }, at) =>
          isNumber ? `${BigInt.asIntN(8 * events[at]!.bytes.length, numberIn(events[at]!.bytes))}LL` : '0',
        )
        .join(', '),
    );
    if (calls.length === 0) return undefined;
    const needed = neededBy(
      chosen.map((it) => it.declaration),
      declarations,
    );
    const code = declarations
      .filter((it) => needed.has(it) && it.tokens[0]!.text[0] !== '#')
      .map(({ from, to }) => source.slice(from, to).replace(/^#.*\n/gm, ''));
    const isVoid = /\bvoid \W*$/.test(source.slice(declaration.from, body).split(name)[0]!.replace(/\*/, 'x'));
    const lines = [...new Set(calls)].map((given) =>
      isVoid ? `  call(${given});` : `  __builtin_printf("%lld\\n", (long long) call(${given}));`,
    );
    const main = `int main(void) {\n  __typeof__(${name}) *volatile call = ${name};\n${lines.join('\n')}\n  return 0;\n}\n`;
    return {
      text: [...code, main].join('\n').replace(/\n{3,}/g, '\n\n'),
      language: 'c',
      compiler: 'gcc',
      args: [args],
    };
  };
  return {
    chain: await reopen(optimisingOnly(chosen)),
    functions: chosen.map(({ name }) => name),
    standalone: () => unless(['bad-input'], standalone()),
  };
}
