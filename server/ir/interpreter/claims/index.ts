// Checks claims about a module's values against one run of it.
import { memoize } from 'lodash-es';
import { shorten } from '../../../base/text/phrases';
import { readModule } from '../../reader';
import { KnownInput } from '../counterexample';
import { Rules } from '../machine/rules';
import type { Frame, Observer } from '../machine/run';
import { guarded } from '../machine/stop';
import { Program } from '../program';
import { Pair } from '../search/pair';
import { contradiction, countContradiction, type Outcome, type Seen } from './contradictions';
import { Claim } from './types';

const marker = '%faultline.claim';

/** With an instruction for each value of each claim, which only hands that value to an observer. */
function withMarkers(ir: string, claims: readonly Claim[]): string {
  const { functions } = readModule(ir);
  const lines = ir.split('\n');
  const instructionsOf = memoize(
    (name: string) => functions.get(name)?.blocks.flatMap(({ instructions }) => instructions) ?? [],
  );
  const added = new Map<number, string[]>();
  claims.forEach((claim, index) => {
    const add = (place: number, name: string | number, value = 'i1 true') => {
      const line = instructionsOf(claim.function)[place]?.line;
      if (line)
        added.set(line, [
          ...(added.get(line) ?? []),
          `  ${marker}.${index}.${name} = select i1 true, ${value}, ${value}`,
        ]);
    };
    claim.values.forEach((value, at) => add(claim.place, at, value));
    add(claim.place, 'end');
    if (claim.kind === 'trip counts') add(claim.header, 'header');
  });
  return lines.flatMap((text, index) => [...(added.get(index + 1) ?? []), text]).join('\n');
}

/**
 * The outcome of each claim on this input. An analysis may rely on the absence of undefined behaviour anywhere in the
 * run, so only a run that ends well, with nothing left to choice, decides anything.
 */
export function checkClaims(ir: string, claims: readonly Claim[], known: KnownInput, rules?: Rules): Outcome[] {
  const outcomes: Outcome[] = claims.map(() => undefined);
  const decide = (index: number, outcome: Outcome) => {
    if (typeof outcomes[index] !== 'string') outcomes[index] = outcome ?? outcomes[index];
  };
  const seen = claims.map((): Seen[] => []);
  const loops: { index: number; frame: Frame; values: Seen[]; runs: number }[] = [];
  const observer: Observer = {
    accessed() {},
    executed({ instruction: { result, type } }, operands, _, frame) {
      if (!result?.startsWith(marker)) return;
      const [number, part] = result.slice(marker.length + 1).split('.');
      const index = Number(number);
      const claim = claims[index]!;
      if (part === 'header') {
        const loop = loops.findLast((it) => it.index === index && it.frame === frame);
        if (loop) loop.runs++;
      } else if (part !== 'end') {
        const name = shorten(claim.values[Number(part)]!.slice(type.text.length).trim(), 40);
        seen[index]![Number(part)] = { name, type, value: operands[1]! };
      } else if (claim.kind === 'trip counts') loops.push({ index, frame, values: [...seen[index]!], runs: 0 });
      else decide(index, contradiction(claim, seen[index]!));
    },
  };
  const run = guarded(() => {
    const program = new Program(withMarkers(ir, claims), rules);
    const { functions, globals } = program.module;
    const own = functions.get(known.function);
    if (!own?.defined) return undefined;
    const entry = {
      before: own,
      after: own,
      reached: new Set([...functions.keys(), ...globals.keys()]),
      unstable: new Set<string>(),
    };
    return new Pair(program, program, entry).sourceRun(known.input, known.steps * (2 + claims.length), observer);
  });
  if (!run || run.stop || run.hasChosen || run.blindSpot) return claims.map(() => undefined);
  for (const { index, values, runs } of loops)
    decide(index, countContradiction(claims[index] as Claim & { kind: 'trip counts' }, values, runs));
  return outcomes;
}
