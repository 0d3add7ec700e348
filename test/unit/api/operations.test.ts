import { expect, it } from 'vitest';
import { detect } from '../../../server/api/detect';
import { requestFromReport } from '../../../server/api/request-from-report';
import { sampleReport } from '../extension/sample-report';

const { text } = sampleReport().reproducer;

it('says which compilers fit a C file, with their families', async () => {
  expect((await detect({ name: 'a.c', text: 'int main() { return 0; }\n' })).compilers).toEqual([
    { name: 'clang', family: 'llvm' },
    { name: 'gcc', family: 'gcc' },
  ]);
});

it('finds the command of a RUN line', async () => {
  const { commands } = await detect({ name: 'a.ll', text: `; RUN: opt -passes=gvn %s\n${text}` });
  expect(commands).toMatchObject([{ compiler: 'opt', args: ['-passes=gvn'] }]);
});

it('still lets the user type a command when that of the reproducer is refused', async () => {
  const detection = await detect({ name: 'a.ll', text: `; RUN: opt -load-pass-plugin=a.so -passes=gvn %s\n${text}` });
  expect(detection).toMatchObject({ commands: [], problem: expect.stringContaining('load-pass-plugin') });
  expect(detection.compilers[0]?.name).toBe('opt');
});

it("does not pass a report's flags off as the user's", () => {
  const report = sampleReport({ command: { compiler: 'opt', args: ['-load-pass-plugin=a.so'] } });
  expect(() => requestFromReport(report)).toThrow('Refusing');
  expect(requestFromReport(sampleReport()).args).toEqual(['-passes=sroa,gvn']);
});
