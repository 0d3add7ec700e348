import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { projectRoot, temporaryFolder } from '../support/cli';
import { connect } from '../support/mcp';
import { hosts, useHosts } from '../support/sandbox-hosts';

const machine = useHosts();
const secret = 'TOPSECRET';
const issue = (code: string, flags = '') =>
  `Wrong code.\n\n\`\`\`c\n${code}\n\`\`\`\n\n\`\`\`\nclang -O1 ${flags} a.c\n\`\`\`\n`;
/** Output that differs from the reference's is shown to the user. */
const printing = (text: string) =>
  `#include <stdio.h>\nint main(void) {\n#ifdef __OPTIMIZE__\nputs(${text});\n#endif\n}`;

const leaks = {
  '#include': (path: string) => issue(`#include "${path}"\nint main(void) {}`),
  '.incbin': (path: string) =>
    issue(`asm("text: .incbin \\"${path}\\"; .byte 0");\nextern char text[];\n${printing('text')}`),
  '#embed': (path: string) => issue(`char text[] = {\n#embed "${path}"\n, 0};\n${printing('text')}`),
};

describe.each(hosts)('as $name', (host) => {
  test.each(Object.keys(leaks))("an issue's %s reveals a private file only with --no-sandbox", async (way) => {
    const { home, run } = machine(host, { 'keys/private.h': secret });
    writeFileSync(join(home, 'bug/issue.md'), leaks[way](join(home, 'keys/private.h')));
    const confined = await run(['verdict', 'issue.md', '--anyway']);
    expect(confined.all).not.toContain(secret);
    expect(confined.all).toContain(`The sandbox denied the compiler reading ${home}/keys/private.h.`);
    expect((await run(['verdict', 'issue.md', '--anyway', '--no-sandbox'])).all).toContain(secret);
  });
});

describe.each(hosts.slice(-2))('as $name', (host) => {
  const header = 'enum { ZERO };';
  const source = (name: string) => `#include "${name}"\nint main(void) { return ZERO; }`;
  const files = { '.git/HEAD': '', 'top.h': header, 'bug/own.h': header, 'bug/sub/deep.h': '#include "../own.h"' };
  const repository = { 'repo/.git/HEAD': '', 'repo/shared.h': header, 'other/far.h': header, 'bug/notes.txt': header };

  test.each([
    ['a source, from its own folder', 'bug/a.c', source('sub/deep.h'), []],
    ['a source, from its git root', 'repo/test/a.c', source('../shared.h'), []],
    ["a source, from the user's -I", 'bug/a.c', source('far.h'), ['-I../other']],
    ["a source, from the user's -isystem", 'bug/a.c', source('far.h'), ['-isystem', '../other']],
    ['a source in the home folder, that it names', 'a.c', source('top.h'), []],
    ['an issue, that it names in its own folder', 'bug/issue.md', issue(source('sub/deep.h')), []],
    ["an issue, from the user's -I", 'bug/issue.md', issue(source('far.h')), ['-I../other']],
  ])('a header is read for %s', async (_, name, text, flags) => {
    const { home, run } = machine(host, { ...files, ...repository, [name]: text });
    expect(
      (await run(['verdict', join(home, name), '--expect-stdout', join(home, '.git/HEAD'), '--', '-O1', ...flags])).all,
    ).toMatch(/^Passes/m);
  });

  test.each([
    ['a source, from a git root that is the home folder', 'bug/a.c', source('../top.h')],
    ['a source in the home folder, where it is no header', 'a.c', source('bug/notes.txt')],
    ['a source, from the -I of its RUN line', 'bug/a.c', `// RUN: clang -O1 -I../other %s\n${source('far.h')}`],
    ['a source, through a link', 'bug/a.c', source('linked.h')],
    ['an issue, through a link', 'bug/issue.md', issue(source('linked.h'))],
    ['an issue, from its git root', 'repo/test/issue.md', issue(source('../shared.h'))],
    ['an issue, where it is no header', 'bug/issue.md', issue(source('notes.txt'))],
    ['an issue, from its own -I', 'bug/issue.md', issue(source('far.h'), '-I../other')],
    ['an issue in the home folder, from a folder below', 'issue.md', issue(source('other/far.h'))],
  ])('a file is not read for %s', async (_, name, text) => {
    const { home, run } = machine(host, { ...files, ...repository, [name]: text });
    symlinkSync('../other/far.h', join(home, 'bug/linked.h'));
    const { stderr, exitCode } = await run(['isolate', '-q', join(home, name)]);
    expect(stderr).toMatch(/The sandbox denied the compiler reading .* -I .*--no-sandbox/);
    expect(exitCode).toBe(2);
  });

  test('a link to ccache runs the same compiler as outside, and -o /dev/null leaves that device alone', async () => {
    const { home, run } = machine(host, {
      'wrappers/ccache': '#!/bin/bash\nexec "$(type -pa gcc | grep -v wrappers | head -1)" "$@"\n',
      'own/bin/gcc': '#!/bin/sh\n: > /dev/null && exec /usr/bin/gcc -DZERO=0 "$@"\n',
      'bug/a.c': 'int main(void) { return ZERO; }',
    });
    for (const name of ['wrappers/ccache', 'own/bin/gcc']) chmodSync(join(home, name), 0o755);
    symlinkSync('ccache', join(home, 'wrappers/gcc'));
    const env = { PATH: `${home}/wrappers:${home}/own/bin:/usr/bin:/bin` };
    const args = ['verdict', 'a.c', '--compiler', 'gcc', '--toolchain', 'stock-gcc-12', '--', '-O1', '-o', '/dev/null'];
    expect((await run(args, { env })).all).toMatch(/^Passes/m);
  });

  test("pasted text does not get the current folder's headers", async () => {
    const { home, run } = machine(host, files);
    const { all } = await run(['verdict', '-'], { input: issue(source(join(home, 'bug/own.h'))) });
    expect(all).toContain('The sandbox denied the compiler reading');
  });

  test('a report holds the headers that were read, no file that a line marker names, and opens nothing', async () => {
    const { home, run } = machine(host, { ...files, 'keys/private.h': secret });
    const marker = `# 1 "${home}/keys/private.h" 1\n`;
    const crash = '#pragma clang __debug parser_crash\n';
    writeFileSync(join(home, 'bug/a.c'), `${source('own.h')}\n${marker}${crash}`);
    expect((await run(['isolate', 'a.c', '-o', 'report.json', '--', '-O1'])).exitCode).toBe(0);
    const report = JSON.parse(readFileSync(join(home, 'bug/report.json'), 'utf8'));
    expect(report.case.headers).toEqual({ 'own.h': { text: header } });

    report.reproducer.text = '#include "private.h"';
    report.command.args.push(`-I${home}/keys`);
    Object.assign(report.case, { headers: undefined, readable: [join(home, 'keys')] });
    writeFileSync(join(home, 'bug/report.json'), JSON.stringify(report));
    const { all } = await run(['isolate', 'report.json']);
    expect(all).toContain('The sandbox denied the compiler reading');
    expect(all).not.toContain(secret);
  });

  test('a real miscompilation is isolated although its program is denied a file', async () => {
    const { home, run } = machine(host, { data: '' });
    const program = readFileSync(join(projectRoot, 'examples/gcc-wrong-code.c'), 'utf8');
    const opening = `#include <stdio.h>\n__attribute__((constructor)) static void start(void) { fopen("${home}/data", "r"); }\n`;
    writeFileSync(join(home, 'bug/a.c'), program + opening);
    const { stdout } = await run(['isolate', 'a.c', '--json', '--toolchain', 'stock-gcc-12', '--compiler', 'gcc']);
    const { failure, notes } = JSON.parse(stdout);
    expect(failure).toMatchObject({ kind: 'miscompilation', denied: [`reading ${home}/data`] });
    expect(notes.join()).toContain('The reference build is right in spite of that.');
  });
});

test("a model's compiles read its workspace, and not the git root above it", async () => {
  // The macro hides the directive from the check of a model's text.
  const source = `#define D ".inc" "bin"\nasm("text: " D " \\"" PATH "\\"; .byte 0");\nextern char text[];\n${printing('text')}`;
  const root = temporaryFolder({ '.git/HEAD': '', '.env': secret });
  mkdirSync(join(root, 'bugs'));
  writeFileSync(join(root, 'bugs/a.c'), `#define PATH "${root}/.env"\n${source}`);
  const { call } = await connect(join(root, 'bugs'), ['--allow-programs']);
  const { text } = await call('isolate', { path: 'a.c', args: ['-O1'], toolchain: 'stock-llvm-19' });
  expect(text).toContain(`The sandbox denied the compiler reading ${root}/.env`);
});
