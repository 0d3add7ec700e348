import { expect, test } from 'vitest';
import { aliveReport, aliveSamples } from '../../support/newer-inputs';
import { candidatesOf, fence, ir } from './support';

const irOf = async (printed: string) =>
  (await candidatesOf({ 'a.md': fence(aliveReport(printed)) }))[0]!.content.toString();

test.each(aliveSamples)('$name is turned into IR', async ({ printed, lines }) => {
  const rebuilt = (await irOf(printed)).split('\n').map((line) => line.trim());
  expect(rebuilt).toEqual(expect.arrayContaining(lines));
});

test('each source is a candidate that keeps its lines, and no target is', async () => {
  const printed = (name: string) => aliveReport(`define i8 @${name}(i8 %x) {\n#0:\n  ret i8 %x\n}\n`);
  expect(await candidatesOf({ 'a.ll': printed('f') + printed('g') })).toMatchObject([
    { content: Buffer.from('define i8 @f(i8 %x) {\nv0:\n  ret i8 %x\n}\n'), place: { line: 2 } },
    { place: { line: 13 }, claim: { kind: 'miscompilation' }, notes: [{ code: 'rebuilt-from-alive' }] },
  ]);
});

test('a float that was rounded to zero is tried both ways', async () => {
  const printed = 'define double @f() {\n#0:\n  ret double -0.000000\n}\n';
  const candidates = await candidatesOf({ 'a.md': fence(aliveReport(printed)) });
  expect(candidates.map(({ content }) => /0x\w+/.exec(content.toString())![0])).toEqual([
    '0x8000000000000000',
    '0xBE112E0BE826D695',
  ]);
});

test('real IR around an arrow is left as it is', async () => {
  expect(await candidatesOf({ 'a.md': fence(`${ir}=>\n${ir.replace('1', '2')}`) })).toMatchObject([
    { content: Buffer.from(ir), notes: [] },
  ]);
});

test('what has no spelling in IR is refused with its line', async () => {
  const printed = 'define float @f(float %x) {\n#0:\n  %y = fadd float %x, %x, rounding=upward\n  ret float %y\n}\n';
  await expect(irOf(printed)).rejects.toThrow(/cannot be turned into IR: line 5 has "%y = fadd/);
});
