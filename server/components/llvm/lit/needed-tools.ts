// Finds the checkout's tools that regression tests run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listQuietly } from '../../../base/storage/files';

/** The commands in a test's RUN lines. `not` and `env` run the word that follows them. */
export function commandsIn(test: string): string[] {
  const lines = Array.from(test.matchAll(/\bRUN:(.*)/g), ([, line]) => line!.trim());
  const script = lines.join('\n').replaceAll('\\\n', ' ');
  return script.split(/[|;&\n(]|%\{/).flatMap((command) => {
    const words = command.trim().split(/\s+/);
    const name = words.find((word) => !/^(not|env|--crash|\w+=.*)$/.test(word));
    return [...(words[0] === 'not' ? ['not'] : []), ...(name ? [name.replace(/^%/, '')] : [])];
  });
}

/** By test, the tools that it runs and that have a folder of their own in the checkout. */
export function toolsOfTests(tests: readonly string[], sourceRoot: string): Map<string, string[]> {
  const known = new Set(['llvm/tools', 'llvm/utils'].flatMap((folder) => listQuietly(join(sourceRoot, folder))));
  const toolsOf = (test: string) =>
    commandsIn(readFileSync(join(sourceRoot, test), 'utf8')).filter((name) => known.has(name));
  return new Map(tests.map((test) => [test, [...new Set(toolsOf(test))]]));
}
