import { expect, test } from 'vitest';
import { differences } from '../../../server/analysis/evidence/differences';
import { flips } from '../../../server/analysis/evidence/flips';
import { Investigation } from '../../../server/analysis/evidence/investigation';
import { rejectedCode } from '../../../server/analysis/evidence/rejected-code';
import { returnsNothing, sourceText, wordsIn } from '../../../server/analysis/evidence/source-text';
import { stacks } from '../../../server/analysis/evidence/stacks';
import { crashJudge } from '../../../server/analysis/judges/crash';
import { gccComponent } from '../../../server/components/gcc/component';
import { keywordsOf } from '../../../server/ir/text';

// The tests have no instrumented GCC. This compiler has one block for each function, and a million in all for each.
const source = ['parse ()', 'trim_store (offset)', 'verify_store ()', 'print_error ()', 'emit ()'];
const [parse, trim, verify, printError, emit] = source.keys();
const locations = source.map((text, index) => {
  const place = { path: 'pass.cc', line: index + 1, endLine: index + 1 };
  return { ...place, function: { ...place, name: text.split(' ')[0] } };
});
const crash = { cause: 'invalid-ir', signature: 'invalid IR: bad store offset', summary: '' };
// A type, a bad operand, and the older statement that holds it.
const printed = [
  { time: 1, frames: [{ function: 'parse', block: parse }] },
  {
    time: 3,
    frames: [
      { function: 'fold_build2_loc', block: parse },
      { function: 'trim_store', block: trim },
    ],
  },
  { time: 2, frames: [{ function: 'parse', block: parse }] },
];

function compile({ steps, probe = {} }) {
  const passes = steps?.length === 0 || probe.flip === trim || probe.flip === verify;
  const path = passes ? [parse, verify, ...Array(30).fill(emit)] : [parse, trim, verify, printError];
  const ran = path.slice(0, (probe.blockLimit ?? Infinity) / 1e6);
  const blocks = Uint32Array.from(new Set(ran));
  const first = blocks.map((block) => 1e6 * (1 + ran.indexOf(block)));
  const last = blocks.map((block) => 1e6 * (1 + ran.lastIndexOf(block)));
  const ending = passes ? { output: 'code' } : { crash };
  return Promise.resolve({
    ...(ran.length === path.length && ending),
    process: { stderr: '', milliseconds: 1, stopped: ran.length < path.length ? 'time' : undefined },
    coverage: { blocks, counts: blocks.map(() => 1), timing: { first, last, end: 1e6 * ran.length } },
    finalStack: () => [{ block: verify }],
    sampled: () => [],
    watched: () => [],
    origins: probe.origins && { events: printed },
  });
}

async function investigate(...sources) {
  const map = { locate: (block) => locations[block], canFlip: () => true };
  const stage = {
    steps: [{ id: 0, name: 'trim' }],
    probe: { map },
    component: { ...gccComponent, layer: () => 1 },
    compile,
  };
  const focus = { guilty: [0], stage, judge: crashJudge(crash, { process: { stderr: '' } }) };
  const found = { focus, trials: { stage }, search: { kept: [0], causal: [{ step: 0 }] } };
  const runner = { map: (items, work) => Promise.all(items.map(work)) };
  const session = { host: { progress() {} }, runner, timeoutSeconds: 10 };
  const options = { budget: 10, read: () => source };
  const investigation = await Investigation.start(found, stage, { family: 'gcc' }, options, session);
  for (const { gather } of sources) await gather(investigation);
  return investigation.observations;
}

test('the code that prints an internal error is no suspect', async () => {
  const { locations } = await investigate();
  expect(locations.map((it) => it.function.name)).toEqual(['parse', 'trim_store', 'verify_store']);
});

test('a flip that avoids an early crash may run the rest of the compile, and a verifier is not flipped', async () => {
  const observations = await investigate(stacks, differences, flips);
  expect(observations.flips.map(({ block, outcome }) => [block, outcome])).toEqual([
    [trim, 'pass'],
    [parse, 'fail'],
  ]);
});

test("the guilty step's functions are searched for the words of the crash, but for those in their names", async () => {
  const observations = await investigate(differences, sourceText);
  expect([...observations.source.sharedWords]).toEqual([[locations[trim].function, 1]]);
});

test.each([
  ['Pass::fix', 'void Pass::fix(Loop *L,\n               bool Late) {', true],
  ['fix', 'static void\nfix(Value *V) {', true],
  ['Tree::fix', 'template <typename T> void Tree<T>::fix() { run(); }', true],
  ['fix', 'void *fix(Value *V) {', false],
  ['fix', 'bool fix(function_ref<void()> Then) {', false],
  ['fix', 'void fix(int) {}\nbool fix(long) {', false],
  ['fix', 'void other() { fix(); }\nValue *fix(Use &U) {', false],
])('whether %s returns nothing is read from %j', (name, text, isVoid) => {
  const lines = text.split('\n');
  expect(returnsNothing(lines, { name, line: lines.length })).toBe(isVoid);
});

test('rejected code is traced to the caller that asked for its newest part', async () => {
  expect((await investigate(rejectedCode)).rejectedOrigin).toEqual([trim]);
});

test('the words of IR are those of its language, and none that its author chose', () => {
  const ir = `; a comment
define i8 @first(i8 %width) {
entry:
  %sum = add nsw i8 %width, 1
  %"odd name" = call i8 @llvm.smax.i8(i8 %sum, i8 0), !note !0
}`;
  expect([...wordsIn(keywordsOf(ir))]).toEqual(['define', 'add', 'nsw', 'call', 'smax']);
  expect([...wordsIn('Builder.CreateNSWAdd(max_value)')]).toEqual(['builder', 'create', 'nsw', 'add', 'max', 'value']);
});
