import { expect, test } from 'vitest';
import { shortenCommand } from '../../server/components/llvm/reduce/shorter-commands';

test.each([
  {
    name: 'drops pass managers, parameters, passes and flags',
    args: ['-passes=function<eager-inv>(sroa<modify-cfg>,gvn<no-pre>),globaldce', '-verify-each'],
    needs: /gvn/,
    shortest: ['-passes=gvn'],
  },
  {
    name: 'keeps the nesting, parameter and flag that matter',
    args: ['-passes=function<eager-inv>(sroa,loop-mssa(licm<a;b;c>,indvars))', '-x', '-y'],
    needs: /loop-mssa\(licm<[^>]*b.* -y/,
    shortest: ['-passes=loop-mssa(licm<b>)', '-y'],
  },
  {
    name: "keeps llc's target and level as they are",
    args: ['-O2', '-mtriple=x86_64', '-mattr=+avx', '-relocation-model=pic'],
    needs: /-O2/,
    shortest: ['-O2', '-mtriple=x86_64'],
  },
])('$name', async ({ args, needs, shortest }) => {
  expect(await shortenCommand(args, async (candidate) => needs.test(candidate.join(' ')))).toEqual(shortest);
});
