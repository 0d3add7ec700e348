import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { perform } from '../../server/operations';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

// LLVM 19 folds the last comparison, because a product of these constants overflows in its reasoning.
const wrap = `int wrap(int step, int *state) {
  state[0] = -6000001 * step + 6000000;
  while (state[0] > 6000000) state[0] = step + 6000000;
  state[1] = -6000000 * state[0] - 6000001;
  if (6000000 * state[1] >= state[0]) return 7;
  return 0;
}
`;
const files = {
  'main.c':
    '#include <stdio.h>\nint twice(int);\nunsigned char scramble(unsigned char, unsigned);\nint main(void) { printf("%02x\\n", scramble(0xb5, twice(6))); }\n',
  'twice.c': 'int twice(int x) { return 2 * x; }\n',
  // GCC 12 takes these shifts for a rotation of a byte.
  'scramble.c': `int unrelated(int x) { return x + 1; }
unsigned char scramble(unsigned char byte, unsigned count) {
  return (byte << count) | (byte >> (-count & 7));
}
`,
  Makefile: `app: main.o libparts.a
\tgcc -o $@ $^
libparts.a: twice.o scramble.o
\tar rc $@ $^
%.o: %.c
\tgcc -O2 -c $<
`,
};
const gcc = ['--toolchain', 'stock-gcc-12'];
const project = (cwd, check, ...options) =>
  faultline(['project', '.', '--build', 'make', '--check', check, '--budget', '0', '--quiet', ...options], { cwd });

test('a Makefile that names gcc leads to the file, the function and the pass, and the folder stays as it was', async () => {
  const cwd = temporaryFolder(files);
  const { stdout, stderr, exitCode } = await project(cwd, 'test $(./app) = 0b', ...gcc, '--json');
  expect(exitCode, stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report.project).toMatchObject({ files: ['scramble.c'], functions: ['scramble'] });
  expect(report.steps.find(({ role }) => role === 'guilty').name).toContain('forwprop');
  expect(readdirSync(cwd).sort()).toEqual(Object.keys(files).sort());
});

test.each([
  ['moves', 'cc -O2 -c -o new.o $$name.c && mv new.o $$name.lo', 'cc -o app *.lo'],
  [
    'archives and removes',
    'cc -O2 -c $$name.c',
    'ar rc libparts.a twice.o scramble.o && cc -o app main.o libparts.a && rm *.o',
  ],
])('a build that %s its objects leads to the file too', async (_, compile, link) => {
  const Makefile = `app:\n\tfor name in main scramble twice; do ${compile}; done\n\t${link}\n`;
  const cwd = temporaryFolder({ ...files, Makefile });
  const { stdout, stderr, exitCode } = await project(cwd, 'test $(./app) = 0b', ...gcc, '--json');
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout).project).toMatchObject({ files: ['scramble.c'], functions: ['scramble'] });
});

test("under clang, the guilty function's real call becomes a reproducer that fails alone", async () => {
  const cwd = temporaryFolder({
    ...files,
    'main.c': 'int twice(int), wrap(int, int *);\nint main(void) { int state[2]; return wrap(twice(1) - 1, state); }\n',
    'scramble.c': wrap,
  });
  const { stdout, stderr, exitCode } = await project(cwd, './app', '--json');
  expect(exitCode, stderr).toBe(0);
  const { project: found, reproducer, command } = JSON.parse(stdout);
  expect(found).toEqual({ files: ['scramble.c'], functions: ['wrap'], standsAlone: true });
  const alone = await isolateReport(['a.ll', '--budget', '0', '--', ...command.args], {
    cwd: temporaryFolder({ 'a.ll': reproducer.text }),
  });
  expect(alone.failure.kind).toBe('miscompilation');
});

test.each([
  ['that is healthy', {}, 'test $(./app) = 0b', 1, /its check passes/],
  // The shell gets SIGCHLD while the sandbox decides on its next fork.
  ['whose check has many pipelines', {}, 'for i in $(seq 1000); do : | : | : | : | :; done', 1, /its check passes/],
  [
    'that reads out of bounds',
    { 'twice.c': 'static int table[2] = {1, 2};\nint twice(int x) {\n  return table[x - 4];\n}\n' },
    'test $(./app) = 0b',
    3,
    /twice\.c:3: return table\[x - 4\];/,
  ],
  ['with a flaky check', {}, 'if test -e ran; then rm ran; else touch ran; false; fi', 3, /check is flaky/],
  ['that compiles nothing', { Makefile: 'all:\n\ttrue\n' }, 'false', 2, /No compile was recorded/],
])('a project %s blames no compiler', async (_, changed, check, exitCode, said) => {
  expect(await project(temporaryFolder({ ...files, ...changed }), check)).toMatchObject({
    exitCode,
    stderr: expect.stringMatching(said),
  });
});

test('a crash during the build becomes an ordinary case', async () => {
  const cwd = temporaryFolder({ ...files, 'twice.c': 'int twice(int x);\n#pragma clang __debug parser_crash\n' });
  const { stdout, stderr, exitCode } = await project(cwd, './app', '--json');
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ failure: { kind: 'crash' }, project: { files: ['twice.c'] } });
});

test('a run that was cancelled resumes without building again', async () => {
  const request = {
    directory: temporaryFolder(files),
    build: 'make',
    check: 'test $(./app) = 0b',
    toolchain: gcc[1],
    budget: 0,
  };
  const cancel = new AbortController();
  const stop = ({ stage }) => stage === 'Finding the object file' && cancel.abort();
  await expect(perform('project', request, { signal: cancel.signal, progress: stop, log() {} })).rejects.toThrow();
  const stages = [];
  const host = { signal: new AbortController().signal, progress: ({ stage }) => stages.push(stage), log() {} };
  expect((await perform('project', request, host)).project.files).toEqual(['scramble.c']);
  expect(stages).not.toContain('Building the project');
});
