// Counts signed operations and blocks in a GIMPLE dump.

/** How much a dump of GIMPLE holds of what a pass may add, and of what it may only copy. */
export function measureGimple(dump: string): { signedOperations: number; blocks: number } {
  let signedOperations = 0;
  for (const body of dump.split(/^\}$/m)) {
    //   int _26;      vector(4) long int vect_x.7;      short int x
    const declared = body.matchAll(
      /(?:^ {2}|[(,] ?)(?:vector\(\d+\) )?(?:(?:signed|short|long) )*(?:int|signed char|__int128|int\d+_t) ([\w.]+)(?=[;,)(])/gm,
    );
    const signed = new Set([...declared].map((match) => match[1]));
    //   _26 = _25 * 4096;      height_1 = _10 + _27;
    for (const [, name] of body.matchAll(/^ {2}([\w.]+) = (?:\S+ [-+*] .*|-[a-z_]\S*);$/gm)) {
      if (signed.has(name) || signed.has(name!.replace(/_\d+$/, ''))) signedOperations++;
    }
  }
  return { signedOperations, blocks: dump.match(/^ {2}<bb \d+>/gm)?.length ?? 0 };
}
