import { readFileSync } from 'node:fs';
import { succeeded, type Command, type ProcessResult, type Runner } from '../../../server/base/process/runner';
import { readCrash } from '../../../server/components/llvm/crash';
import { keepingFunctions } from '../../../server/ir/functions';
import { findCounterexample } from '../../../server/ir/interpreter';
import { readModule } from '../../../server/ir/reader';
import { withoutComments, withoutOrigin } from '../../../server/ir/text';

/** A regression test that runs one pass, as the compiler without a fault runs it. */
export interface PassTest {
  /** Among the tests that rarity counts. */
  index: number;
  path: string;
  args: string[];
  command: Command;
  output: string;
  /** Its length, in blocks. */
  work: number;
}

export interface Exposure {
  test: PassTest;
  kind: 'crash' | 'miscompilation';
  ir: string;
}

// In blocks, so that every machine tries the same tests.
const searchWork = 4_000_000;
const confirmingWork = 16_000_000;
const judgeBudget = 12_000;

/**
 * A real fault survives the test suite. So this one must make one of these tests crash or come out wrong, and change no
 * other that is tried.
 */
export async function expose(tests: PassTest[], runner: Runner): Promise<Exposure | undefined> {
  let exposure: Exposure | undefined;
  let work = 0;
  for (const test of tests) {
    if (work > (exposure ? confirmingWork : searchWork)) break;
    work += test.work;
    const result = await runner.run({ ...test.command, canFork: true, limits: { seconds: 0.3 + test.work / 5e6 } });
    if (succeeded(result) && result.stdout.toString() === test.output) continue;
    if (exposure) return undefined;
    exposure = failureOf(test, result);
    if (!exposure) return undefined;
  }
  return exposure;
}

function failureOf(test: PassTest, result: ProcessResult): Exposure | undefined {
  const input = withoutOrigin(withoutComments(readFileSync(test.path, 'utf8')));
  const crash = readCrash(result);
  // A missed fixpoint is a missed optimisation.
  if (crash) return crash.cause === 'fatal-error' ? undefined : { test, kind: 'crash', ir: input };
  const ir = succeeded(result) ? wrongFunction(input, test.output, result.stdout.toString()) : undefined;
  return ir === undefined ? undefined : { test, kind: 'miscompilation', ir };
}

/** The input, cut down to a function that only the faulty compiler gets wrong. */
function wrongFunction(input: string, usual: string, faulty: string): string | undefined {
  const [before, right, after] = [input, usual, faulty].map((text) => readModule(text));
  const changed = [...after.functions.values()]
    .filter(({ name, defined }) => defined && before.functions.has(name) && right.functions.has(name))
    .filter(
      ({ name, text }) => text.replace(/[#!]\d+/g, '') !== right.functions.get(name).text.replace(/[#!]\d+/g, ''),
    );
  for (const { name } of changed.slice(0, 3)) {
    const [ir, ...outputs] = [before, after, right].map((it) => keepingFunctions(it, [it.functions.get(name)]));
    const isWrong = (output: string) => findCounterexample(ir, output, { budget: judgeBudget }).result === 'wrong';
    if (isWrong(outputs[0]) && !isWrong(outputs[1])) return ir;
  }
  return undefined;
}
