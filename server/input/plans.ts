// Lists the ways in which an input's commands compile one source.
import { chainTo, writesIr } from './chains';
import type { FoundCommand } from './commands';
import type { Findings, FoundSource } from './findings';
import { compilersFor, isC, isIr } from './language';
import { limits } from './limits';
import { unitsLinkedBy, type Unit } from './linking';

/** One way to compile a source, as the input's commands give it. */
export interface Plan {
  /** The first reads the source, and each other what the one before it wrote. */
  chain: FoundCommand[];
  /** The other sources of the program. */
  others: Unit[];
}

/** Whole programs and chains come before their parts, which are worth a try where the whole shows nothing. */
export function plansFor(source: FoundSource, findings: Findings): Plan[] {
  const all = [...source.commands, ...findings.commands].slice(0, limits.commands);
  const reads = (command: FoundCommand) => isMeantFor(command, source, findings) && canRead(command, source);
  const linked = all.map((link) => unitsLinkedBy(link, all, findings.sources, source));
  const programs = linked
    .filter(([first]) => first?.source === source)
    .map(([first, ...others]) => ({ chain: [first!.command], others }));
  const chains = all
    .filter((command) => command.after && !all.some(({ after }) => after === command))
    .map(chainTo)
    .map((chain) => chain.slice(Math.max(0, chain.findIndex(reads))))
    .filter((chain) => chain.length > 1 && reads(chain[0]!));
  const onlyPrepares = (command: FoundCommand) =>
    isC(source.language) && writesIr(command) && chains.some(([first]) => first === command);
  const isUnit = (command: FoundCommand) =>
    linked.some((units) => units.some((unit) => unit.command === command && unit.source === source));
  const singles = all.filter((command) => reads(command) && !onlyPrepares(command) && !isUnit(command));
  return [...programs, ...[...chains, ...singles.map((command) => [command])].map((chain) => ({ chain, others: [] }))];
}

/** Whether some command links the source with others. */
export function isLinked(source: FoundSource, { sources, commands }: Findings): boolean {
  const links = (list: FoundCommand[], own: FoundSource) =>
    list.some((link) => unitsLinkedBy(link, list, sources, own).some((unit) => unit.source === source));
  return links(commands.slice(0, limits.commands), source) || sources.some((own) => links(own.commands, own));
}

function canRead({ compiler, inputs, after, words }: FoundCommand, { language }: FoundSource): boolean {
  if (!compilersFor(language).includes(compiler)) return false;
  const onlyLinks = inputs.length > 0 && inputs.every((name) => /\.(o|s|a|so)$/.test(name));
  if (onlyLinks || (isC(language) && after)) return false;
  // clang reads IR too, but `clang a.c` at most says how the IR was made.
  const namesIr = inputs.some((name) => /^%s$|\.(ll|bc)$/i.test(name)) || /(^| )-x ?ir\b/.test(words.join(' '));
  return !(isIr(language) && compiler === 'clang' && !namesIr);
}

/** A command that names one of the sources is not tried on the others. */
function isMeantFor(command: FoundCommand, source: FoundSource, { sources }: Findings): boolean {
  const names = ({ name }: FoundSource) => name !== undefined && command.inputs.includes(name);
  return (
    source.commands.includes(command) ||
    names(source) ||
    !sources.some((other) => names(other) && isC(other.language) === isC(source.language))
  );
}
