// Writes the shell commands that reproduce a report's failure.
import { passDriverOf } from '../protocol/pass-drivers';
import type { CompilerName, Report } from '../protocol/report';
import { joinWords } from './shell-words';

/** The name under which the commands read the report's own source. */
export function sourceName({ reproducer: { name, language }, case: stored }: Report): string {
  const own = stored.fileName ?? name;
  return stored.otherSources?.length && /\.(c\w*|c\+\+|ii?|ll|bc)$/i.test(own) ? own : `reproducer.${language}`;
}

/** What a person types to see the failure: a pipe, one command for all sources, or one for each and the link. */
export function commandLines(report: Report): string[] {
  const { reproducer, command, case: stored } = report;
  const { otherSources = [], laterStages = [], directory } = stored;
  const { compiler } = command;
  // Paths in flags lead from the source's folder, as the headers' names do.
  const local = (args: string[]) =>
    args.map((arg) => (directory ? arg.replace(/(?<=^|^-I)\/.*/s, (path) => pathFrom(directory, path)) : arg));
  const [args, name] = [local(command.args), sourceName(report)];
  const others = otherSources.map((source) => source.name);
  const links = others.length > 0 || /\bmain\b/.test(reproducer.text);

  if (laterStages.length > 0) {
    const pipe = [{ compiler, args }, ...laterStages].map((stage, at) => [
      ...[stage.compiler, ...stage.args, ...outputFlags(stage.compiler, stage.args, at < laterStages.length, links)],
      ...(at === 0 ? [name] : stage.compiler === 'clang' ? ['-x', 'ir', '-'] : []),
    ]);
    return [pipe.map(joinWords).join(' | ')];
  }
  if (otherSources.every((source) => !source.args)) {
    return [joinWords([compiler, ...args, ...outputFlags(compiler, args, false, links), name, ...others])];
  }
  const objectOf = (file: string) => file.replace(/\.[^./]*$/, '.o');
  const apart = otherSources.map((it) => [compiler, ...local(it.args ?? args), '-c', it.name, '-o', objectOf(it.name)]);
  return [...apart, [compiler, ...args, name, ...others.map(objectOf)]].map(joinWords);
}

/** Both are absolute. This code runs in the panel too, which has no `node:path`. */
function pathFrom(directory: string, path: string): string {
  const [from, to] = [directory, path].map((each) => each.split('/').filter(Boolean)) as [string[], string[]];
  const shared = [...from, undefined].findIndex((part, index) => part === undefined || part !== to[index]);
  return shared === 0 ? path : [...from.slice(shared).fill('..'), ...to.slice(shared)].join('/') || '.';
}

function outputFlags(compiler: CompilerName, args: string[], isPiped: boolean, links: boolean): string[] {
  if (compiler === 'llc') return isPiped ? ['-o', '-'] : [];
  if (compiler === 'opt') return ['-S'];
  if (passDriverOf(compiler)) return [];
  if (isPiped) return [...(args[0] === '-cc1' ? [] : ['-S']), '-emit-llvm', '-o', '-'];
  if (args[0] === '-cc1') return ['-S'];
  // The link-time passes of a library run only in a link.
  return links ? [] : compiler === 'clang' && args.some((arg) => /^-flto\b/.test(arg)) ? ['-shared', '-fPIC'] : ['-c'];
}
