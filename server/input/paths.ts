// Makes the paths in compiler flags absolute.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readsPath } from './option-tables';

/** Options that only a user can give, and whose value is a file. */
const loadsPath = /^(load|load-pass-plugin|fplugin|fpass-plugin|specs|config)$/;

/**
 * Trials run in a scratch folder, so paths in flags are made absolute. `keepMissing` decides about an option whose
 * path does not exist here.
 */
export function anchorPaths(
  args: readonly string[],
  directory: string | undefined,
  keepMissing: (option: string) => boolean,
): string[] {
  const anchored: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index]!;
    // -Iinclude   @flags.rsp   -load-pass-plugin=./a.so   -include
    const [, prefix = '', name] = /^(-[IL](?=.)|@|--?([\w-]+)(?:=|$))/.exec(word) ?? [];
    const separate = prefix === word;
    const path = separate ? args[index + 1] : word.slice(prefix.length);
    const namesPath = prefix !== '' && (name === undefined || readsPath.test(name) || loadsPath.test(name));
    if (!namesPath || !path || path.startsWith('-')) {
      anchored.push(word);
      continue;
    }
    if (separate) index++;
    const spell = (value: string) => (separate ? [word, value] : [prefix + value]);
    // lit's %S and %p are the test's folder.
    const local = resolve(directory ?? '/', path.replace(/^%[Sp](?=\/|$)/, '.'));
    if ((directory || path.startsWith('/')) && existsSync(local)) anchored.push(...spell(local));
    else if (keepMissing(spell(path).join(' '))) anchored.push(...spell(path));
    else if (/^--?mllvm$|^-Xclang$/.test(anchored.at(-1) ?? '')) anchored.pop();
  }
  return anchored;
}
