import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rankByEvidence } from '../../../server/analysis/ranking/default-ranker';
import { sharedWeights } from '../../../server/analysis/ranking/weights';
import { TestCoverage } from '../../../server/toolchain/coverage/test-coverage';

const owner = (name, path, line) => ({ name, path, line, endLine: line + 99 });
const [fold, visit, verify] = [
  owner('fold', 'Fold.cpp', 100),
  owner('visit', 'Visit.cpp', 1),
  owner('verifyAll', 'Check.cpp', 1),
];
const at = (inside, line) => ({ path: inside.path, line, endLine: line, function: inside });
const locations = [at(visit, 10), at(fold, 110), at(fold, 112), at(fold, 160), at(verify, 20)];
const flags = (...values) => Uint8Array.from(values);
const sourceWith = (found) => ({
  sharedWords: new Map(),
  procedures: new Set(),
  assertions: flags(),
  invalidations: flags(),
  ...found,
});
const range = (from, to) => Array.from({ length: to - from }, (_, offset) => from + offset);

/** For each block, the numbers of the tests that reach it, or how many of the first ones do. */
function rarityOf(...blocks) {
  const coverage = TestCoverage.forTests(400);
  const reaches = (tests, test) => (Array.isArray(tests) ? tests.includes(test) : test < tests);
  for (const test of range(0, 400))
    coverage.add(
      test,
      range(0, 5).filter((block) => reaches(blocks[block], test)),
    );
  return { name: 'fold', tests: 400, reachedBy: coverage.rowsOf(range(0, 5)) };
}

function rank(evidence) {
  const times = Uint32Array.of(1, 2, 3, 4, 5);
  const plain = {
    weights: sharedWeights,
    kind: 'miscompilation',
    locations,
    layers: new Float32Array(5).fill(1),
    counts: new Uint32Array(5).fill(1),
  };
  return rankByEvidence({ ...plain, timing: { first: times, last: times }, ...evidence });
}

test.each([
  ['the failure disappears when this branch is inverted', { flips: [{ block: 3, outcome: 'pass' }] }],
  ['line 160 is reached by 2 of a sample of 400 fold tests', { rarity: rarityOf(400, 300, 300, 2, 400) }],
  ['on the stack of the crash', { kind: 'crash', stacks: [[3, 0]], timing: undefined }],
  ['runs just before the wrong change', { wrongChange: { stack: [], lastBefore: Uint32Array.of(1, 2, 0, 9, 0) } }],
  ['on the stack that made the wrong code', { rejectedOrigin: [3, 0] }],
  [
    'drops cached analysis results',
    { kind: 'crash', timing: undefined, source: sourceWith({ invalidations: flags(0, 0, 0, 1, 0) }) },
  ],
  ['helps to compute the false answer', { falseAnswer: Float32Array.of(0, 0, 0, 1, 0) }],
  ['on the stack that breaks an invariant', { breakers: [[3, 0]] }],
  [
    'runs as part of fold, the guilty step',
    { differences: [{ step: 7, name: 'fold', guilty: true, blocks: flags(0, 0, 0, 1, 0) }] },
  ],
  [
    'runs in 2 of 2 failing variants of the input, and 0 of 1 passing ones',
    {
      witnesses: [
        { fails: true, ran: flags(1, 0, 0, 1, 1) },
        { fails: false, ran: flags(1, 1, 1, 0, 1) },
      ],
    },
  ],
])('a line comes first because it is "%s"', (reason, evidence) => {
  // With one block to each span, the evidence is the only difference, whatever its weight.
  const [best, next] = rank({ ...evidence, locations: locations.with(2, at(fold, 130)) }).spans;
  expect(best).toMatchObject({ path: 'Fold.cpp', line: 160, score: 1, reasons: [reason] });
  expect(next.score).toBeLessThan(1);
});

test('neighbouring blocks make one span, and its function adds up its spans', () => {
  const { spans, functions } = rank({});
  expect(spans.slice(0, 3).map(({ line, endLine, score }) => [line, endLine, score])).toEqual([
    [110, 112, 1],
    [160, 160, 0.5],
    [10, 10, 0.5],
  ]);
  expect(functions[1].score).toBeCloseTo(1 / 3);
});

test('a branch whose flip changes nothing falls behind', () => {
  expect(rank({ flips: [{ block: 3, outcome: 'fail' }] }).spans.map(({ line }) => line)).toEqual([110, 10, 160, 20]);
});

describe('of two functions with a passing flip each', () => {
  const two = [at(visit, 10), at(fold, 110)];
  const passing = (block, more = {}) => ({ block, outcome: 'pass', ran: flags(1, 1), ...more });
  const first = (evidence) => {
    const plain = {
      weights: sharedWeights,
      kind: 'crash',
      locations: two,
      layers: Float32Array.of(1, 1),
      counts: Uint32Array.of(1, 1),
    };
    return rankByEvidence({ ...plain, flips: [passing(0), passing(1)], ...evidence }).functions[0].name;
  };

  test.each([
    ['a tie goes by path', {}, 'fold'],
    [
      'the one that leaves the rest of the run alone wins',
      { flips: [passing(0), passing(1, { ran: flags(0, 0) })] },
      'visit',
    ],
    [
      'the one that changes no other test wins',
      { flips: [passing(0, { tests: { tried: 3, changed: 0 } }), passing(1, { tests: { tried: 3, changed: 3 } })] },
      'visit',
    ],
    ['giving up beats another result', { flips: [passing(0), passing(1, { stillOptimises: true })] }, 'visit'],
  ])('%s', (_, evidence, name) => expect(first(evidence)).toBe(name));
});

test('a flip that changes nothing clears the rest of its function too', () => {
  const scoreOfFirstSpan = (...flips) =>
    rank({ flips }).spans.find(({ line }) => line === 110).score /
    rank({ flips }).spans.find(({ line }) => line === 10).score;
  expect(scoreOfFirstSpan({ block: 3, outcome: 'fail' })).toBeLessThan(
    scoreOfFirstSpan({ block: 3, outcome: 'other' }),
  );
});

test('one passing flip among many idle branches counts for less than one alone', () => {
  const many = [at(visit, 10), at(fold, 110), at(fold, 180), at(fold, 190)];
  const idle = [2, 3].map((block) => ({ block, outcome: 'fail' }));
  const flips = [{ block: 0, outcome: 'pass' }, { block: 1, outcome: 'pass' }, ...idle];
  const { spans } = rank({ locations: many, layers: new Float32Array(4).fill(1), counts: new Uint32Array(4), flips });
  expect(spans[0].line).toBe(10);
  expect(spans[1].score).toBeLessThan(1);
});

test('evidence that comes after a first ranking counts in the next', () => {
  const observations = {
    weights: sharedWeights,
    kind: 'hang',
    locations,
    layers: new Float32Array(5).fill(1),
    counts: new Uint32Array(5),
  };
  const hottestLine = () => rankByEvidence(observations).spans[0].line;
  expect(hottestLine()).toBe(110);
  const ran = new Uint8Array(5).fill(1);
  observations.flips = [{ block: 3, outcome: 'pass', ran }];
  expect(hottestLine()).toBe(160);
  observations.flips = [{ block: 0, outcome: 'pass', ran }];
  expect(hottestLine()).toBe(10);
});

test('a verifier that stops the compiler is not blamed', () => {
  const rarity = rarityOf(400, 90, 90, 90, 20);
  const { files } = rank({ kind: 'crash', stacks: [[4, 3]], rarity });
  expect(files[0].path).toBe('Fold.cpp');
  expect(files.at(-1).path).toBe('Check.cpp');
});

test('any flips give lists that are sorted, with scores above 0 and at most 1', () => {
  const flip = fc.record({ block: fc.nat(4), outcome: fc.constantFrom('pass', 'fail', 'other') });
  const isRanked = (flips) =>
    Object.values(rank({ flips })).every((list) =>
      list.every(({ score }, at) => score > 0 && score <= (list[at - 1]?.score ?? 1)),
    );
  fc.assert(fc.property(fc.array(flip), isRanked), { seed: 1 });
});

test('a long block is shared among spans, and only the one with its branch tells of the flip', () => {
  const long = { ...at(fold, 110), endLine: 119, branchLine: 119 };
  const { spans } = rank({
    locations: locations.with(1, long).with(2, at(visit, 50)),
    flips: [{ block: 1, outcome: 'pass' }],
  });
  expect(spans.slice(0, 2).sort((a, b) => a.line - b.line)).toMatchObject([
    {
      line: 110,
      endLine: 114,
      decidingLine: 110,
      reasons: ['the failure disappears on inverting the branch at line 119'],
    },
    {
      line: 115,
      endLine: 119,
      decidingLine: 119,
      heatLines: [119],
      reasons: ['the failure disappears when this branch is inverted'],
    },
  ]);
});

test('any blocks give spans of at most five lines, which hold each of their lines once', () => {
  const block = fc.record({ line: fc.integer({ min: 100, max: 130 }), more: fc.nat(12) });
  fc.assert(
    fc.property(fc.array(block, { minLength: 5, maxLength: 5 }), (blocks) => {
      const places = blocks.map(({ line, more }) => ({
        ...at(fold, line),
        endLine: line + more,
        branchLine: line + more,
      }));
      const { spans } = rank({ locations: places, flips: [{ block: 0, outcome: 'pass' }] });
      const linesOf = ({ line, endLine }) => Array.from({ length: endLine - line + 1 }, (_, offset) => line + offset);
      const shown = spans.flatMap(linesOf);
      expect(new Set(shown).size).toBe(shown.length);
      expect(shown).toEqual(expect.arrayContaining(places.flatMap(linesOf)));
      for (const span of spans) {
        expect(span.endLine - span.line).toBeLessThan(5);
        expect(linesOf(span)).toEqual(expect.arrayContaining([span.decidingLine, ...span.heatLines]));
      }
    }),
    { seed: 1 },
  );
});

describe('of functions with one block each', () => {
  const [inner, middle, outer] = ['inner', 'middle', 'outer'].map((name) => owner(name, `${name}.cpp`, 1));
  const three = {
    locations: [outer, middle, inner].map((it) => at(it, 10)),
    counts: Uint32Array.of(1, 1, 1),
    layers: Float32Array.of(1, 1, 1),
  };
  const order = (evidence) =>
    rank({ ...three, ...evidence }).functions.map(({ name, score }) => (score < 1 ? `(${name})` : name));
  const wrongChange = { stack: [2, 1, 0], lastBefore: new Uint32Array(3) };

  test('the outer callers of a wrong change fall behind', () => {
    expect(order({ wrongChange })).toEqual(['inner', 'middle', '(outer)']);
  });

  test('the outer callers of a crash fall behind, and those of a hang do not', () => {
    const outerScore = (kind) =>
      rank({ ...three, kind, stacks: [[2, 1, 0]], timing: undefined }).functions.find(({ name }) => name === 'outer')
        .score;
    expect(outerScore('hang')).toBeGreaterThan(2 * outerScore('crash'));
  });

  test('the one that made new poison comes first', () => {
    expect(order({ wrongChange: { ...wrongChange, bringsPoison: true } })).toEqual(['inner', '(middle)', '(outer)']);
  });

  test('the one that shares most words with the input comes first', () => {
    const sharedWords = new Map().set(outer, 4).set(inner, 1);
    expect(order({ source: sourceWith({ sharedWords }) })).toEqual(['outer', '(inner)', '(middle)']);
  });

  test('an assertion falls behind', () => {
    expect(order({ source: sourceWith({ assertions: flags(0, 0, 1) }) })).toEqual(['middle', 'outer', '(inner)']);
  });

  test('the one that returns nothing leads for a crash, and falls behind for wrong code', () => {
    const source = sourceWith({ procedures: new Set([outer]) });
    expect(order({ source, kind: 'crash' })[0]).toBe('outer');
    expect(order({ source }).at(-1)).toBe('(outer)');
  });
});

test('of two equally rare blocks, the one in the tests most like the failing run comes first', () => {
  const first = (rarity) => rank({ rarity, locations: locations.with(2, at(fold, 130)) }).spans[0].line;
  expect(first(rarityOf(range(0, 99), range(100, 120), range(0, 20), range(0, 60), 400))).toBe(130);
  expect(first(rarityOf(range(0, 99), range(0, 20), range(100, 120), range(0, 60), 400))).toBe(110);
});

test('a rare block counts for more alone than among others that the same tests reach', () => {
  const rarity = rarityOf(range(0, 5), range(0, 5), range(5, 10), range(0, 5), 400);
  expect(rank({ rarity, locations: locations.with(2, at(fold, 130)) }).spans[0].line).toBe(130);
});

test('rejected code that is older than the guilty step does not blame its maker', () => {
  const differences = [{ step: 7, name: 'fold', guilty: true, blocks: flags(0, 1, 1, 1, 0) }];
  expect(rank({ differences, rejectedOrigin: [0] })).toEqual(rank({ differences }));
});
