import { ochiai } from './compscan';
import type { Observations } from './observations';

export interface Measured {
  values: Float32Array;
  explain?(block: number): string | undefined;
}
export interface Signal {
  source: string;
  measure(o: Observations): Measured | undefined;
}
const each = (o: Observations, f: (i: number) => number) => ({
  values: Float32Array.from(o.locations, (_, i) => f(i)),
});
const spectrum = (o: Observations, runs: { fails: boolean; ran: Uint8Array }[]) => {
  const n = o.counts.length;
  const f = new Uint16Array(n).fill(1),
    p = new Uint16Array(n);
  let all = 1;
  for (const { fails, ran } of runs) {
    const t = fails ? f : p;
    all += +fails;
    for (let i = 0; i < n; i++) t[i]! += ran[i]!;
  }
  return each(o, (i) => (i < n ? Math.log(ochiai(f[i]!, p[i]!, all)) : -3));
};
const onStack = (o: Observations, stacks: { frames: number[] }[]) => {
  const v = new Map<unknown, number>();
  for (const { frames } of stacks)
    frames
      .filter((b) => o.layers[b]! > 0)
      .forEach((b, d) => v.set(o.locations[b]!.function, Math.max(v.get(o.locations[b]!.function) ?? 0, 0.75 ** d)));
  return each(o, (i) => v.get(o.locations[i]!.function) ?? 0);
};
export const signals: Record<string, Signal> = {
  guilty: { source: 'differences', measure: (o) => each(o, (i) => o.differences?.[0]?.blocks[i] ?? 0) },
  layer: { source: 'layer', measure: (o) => ({ values: o.layers }) },
  rarity: {
    source: 'rarity',
    measure: (o) =>
      o.rarity &&
      each(o, (i) => (i < o.counts.length ? -Math.log((o.rarity!.reached[i]! + 2) / (o.rarity!.tests + 2)) : 0)),
  },
  witnesses: { source: 'witnesses', measure: (o) => o.witnesses && spectrum(o, o.witnesses) },
  stack: { source: 'stacks', measure: (o) => o.stacks && onStack(o, o.stacks) },
  change: { source: 'changes', measure: (o) => o.changes && onStack(o, o.changes) },
  event: { source: 'event', measure: (o) => o.event && each(o, (i) => o.event!.fresh[i] ?? 0) },
  cure: {
    source: 'flips',
    measure: (o) => {
      const s = new Set(o.flips?.filter((f) => f.outcome === 'pass').map((f) => f.block));
      return each(o, (i) => +s.has(i));
    },
  },
  flipRuns: {
    source: 'flips',
    measure: (o) =>
      o.flips &&
      spectrum(
        o,
        o.flips.filter((f) => f.ran).map((f) => ({ fails: f.outcome === 'fail', ran: f.ran! })),
      ),
  },
};
