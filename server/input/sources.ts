// Splits a program of several sources into one reproducer for each.
import { dirname, join } from 'node:path';
import type { Reproducer } from './types';

/** One source of a program, as a reproducer of its own. */
export interface Source {
  name: string;
  reproducer: Reproducer;
  args: string[];
}

export function sourcesOf({ otherSources = [], ...first }: Reproducer, args: string[]): Source[] {
  const folderOf = (name: string) => first.directory && join(first.directory, dirname(name));
  const common = { ...first, laterStages: undefined, place: undefined };
  const others = otherSources.map(({ name, language, content, args: own = args }) => {
    const reproducer = { ...common, name, language, content, directory: folderOf(name) };
    return { reproducer, name, args: own };
  });
  return [{ reproducer: first, name: first.fileName ?? first.name, args }, ...others];
}
