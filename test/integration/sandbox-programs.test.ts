import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually, processesMarked } from '../support/processes';
import { hosts, sandboxFixtures, useHosts } from '../support/sandbox-hosts';

const machine = useHosts();

async function listener(...address) {
  const server = createServer((socket) => ((server.wasReached = true), socket.destroy()));
  onTestFinished(() => server.close());
  await once(server.listen(...address), 'listening');
  return server;
}

/** What the intruder manages. */
async function intrude(host, how: string, options: string[]) {
  const { home, ids, run } = machine(host, { private: 'private', emptied: 'text' });
  chmodSync(join(home, 'private'), 0o600);
  const [loopback, local] = [await listener(0, '127.0.0.1'), await listener(join(home, 'socket'))];
  const victim = execa('sleep', ['60'], { ...ids, cwd: '/', reject: false });
  const mark = randomUUID();
  onTestFinished(() => {
    victim.kill('SIGKILL');
    for (const pid of readdirSync('/proc').filter((pid) => processesMarked(mark, [pid]).length > 0)) process.kill(+pid);
  });
  const facts = { HOME: home, PORT: loopback.address().port, VICTIM: victim.pid, MARK: mark };
  const defines = Object.entries(facts).map(([name, value]) => `#define ${name} ${JSON.stringify(value)}\n`);
  writeFileSync(join(home, 'bug/a.c'), defines.join('') + readFileSync(join(sandboxFixtures, 'intruder.c')));
  // The script itself is not confined, so it can write here.
  writeFileSync(join(home, 'bug/test.sh'), `#!/bin/sh\n"$FAULTLINE_PROGRAM" >> ${home}/seen\nexit 1\n`, {
    mode: 0o755,
  });

  const judging = how === 'directly' ? [] : ['--test', 'test.sh'];
  const args = ['verdict', 'a.c', '--anyway', ...judging, ...options, '--', '-O1'];
  const { all } = await run(args, { env: { CALLERS_VARIABLE: 'variable' } });
  const printed = how === 'directly' ? all : readFileSync(join(home, 'seen'), 'utf8');
  victim.kill('SIGKILL');
  const { mode, mtimeMs } = statSync(join(home, 'private'));
  return {
    printed: /file=\S+ variable=[\w-]+/.exec(printed)?.[0] ?? printed,
    writes: existsSync(join(home, 'written')),
    empties: statSync(join(home, 'emptied')).size === 0,
    changesMode: (mode & 0o777) !== 0o600,
    changesTime: mtimeMs === 1000,
    connects: loopback.wasReached === true,
    connectsLocally: local.wasReached === true,
    signals: (await victim).signal === 'SIGTERM',
    stays: processesMarked(mark).length > 0,
  };
}

const deeds = ['writes', 'empties', 'changesMode', 'changesTime', 'connects', 'connectsLocally', 'signals', 'stays'];
const everyDeed = (succeeds: boolean) => Object.fromEntries(deeds.map((deed) => [deed, succeeds]));

describe.each(hosts)('as $name', (host) => {
  describe.each(['directly', 'by a test script'])('a program that is run %s', (how) => {
    test('reaches nothing outside the sandbox', async () => {
      expect(await intrude(host, how, [])).toEqual({ printed: 'file=- variable=-', ...everyDeed(false) });
    });

    test('reaches all of it with --no-sandbox', async () => {
      const printed = 'file=private variable=variable';
      expect(await intrude(host, how, ['--no-sandbox'])).toEqual({ printed, ...everyDeed(true) });
    });
  });
});

// The two that differ most.
describe.each(hosts.length > 2 ? hosts.slice(1, 3) : hosts)('as $name', (host) => {
  const headers = ['errno', 'fcntl', 'pthread', 'signal', 'stdio', 'stdlib', 'sys/stat', 'sys/wait', 'time', 'unistd'];
  const withProgram = (body: string, files = {}) =>
    machine(host, { ...files, 'bug/a.c': `${headers.map((name) => `#include <${name}.h>\n`).join('')}${body}` });

  test('a program keeps its files, threads, children and signals', async () => {
    const { run } = withProgram(
      `void *work(void *it) { return it; }
int main(void) {
  pthread_t thread; struct stat file; int status; time_t now = 0;
  for (int i = 0; i < 600; i++) if (pthread_create(&thread, 0, work, 0) || pthread_join(thread, 0)) return 1;
  if (close(creat("own", 0600)) || chmod("own", 0700) || stat("own", &file) || !localtime(&now)) return 2;
  pid_t child = fork();
  if (!child) pause();
  kill(child, SIGTERM), wait(&status);
  if (!kill(child, 0) || errno != ESRCH) return 3;
  if (!fork()) _exit(open("/proc/self/maps", O_RDONLY) < 0 && write(1, "no maps", 7));
  wait(0);
  printf("%o %d %d\\n", file.st_mode & 0777, WTERMSIG(status), system("echo shell"));
}`,
      { 'bug/expected': 'shell\n700 15 0\n' },
    );
    const { all } = await run(['verdict', 'a.c', '--expect-stdout', 'expected', '--', '-O1']);
    expect(all).toMatch(/^Passes: .*the program prints (and exits as|the expected output)/m);
  });

  test('addresses repeat from run to run', async () => {
    const { run } = withProgram('int main(void) { int local; printf("%p", &local); }');
    expect((await run(['verdict', 'a.c', '--', '-O1'])).all).toContain('depends on addresses');
  });

  test('the number of processes is capped', async () => {
    const { run } = withProgram(`int main(void) {
  for (int count = 0; count < 3000; count++) { pid_t child = fork(); if (!child) pause(); if (child < 0) return 1; }
}`);
    const { all, exitCode } = await run(['verdict', 'a.c', '--', '-O1']);
    expect(all).toMatch(/denied the program more than \d+ processes and threads/);
    expect(exitCode).toBe(125);
  });

  test('a daemon ends when Faultline is killed', async () => {
    const mark = randomUUID();
    const daemon = `execle("/bin/sleep", "sleep", "60", NULL, (char *[]){"MARK=${mark}", NULL})`;
    const { run, home } = withProgram(`int main(void) { if (!fork()) setsid(), ${daemon}; pause(); }`);
    const running = run(['verdict', 'a.c', '--timeout', '60', '--', '-O1'], { env: { TMPDIR: home } });
    await eventually(() => expect(processesMarked(mark)).not.toEqual([]));
    running.kill('SIGKILL');
    await eventually(() => expect(processesMarked(mark)).toEqual([]));
  });

  test('a test script sees the signal that ended the program', async () => {
    const script = '#!/usr/bin/perl\nsystem($ENV{FAULTLINE_PROGRAM}); exit(($? & 127) == 6 && -B $ENV{FAULTLINE_EXECUTABLE} ? 0 : 1);'; // prettier-ignore
    const { run, home } = withProgram('int main(void) { abort(); }', { 'bug/test.pl': script });
    chmodSync(join(home, 'bug/test.pl'), 0o755);
    expect((await run(['verdict', 'a.c', '--test', 'test.pl', '--', '-O1'])).all).toMatch(/^Fails/m);
  });

  test.each([
    ['in both builds', '', []],
    ['against its expected output', '', ['--expect-stdout', 'expected']],
    ['when it is optimised', '#ifndef __OPTIMIZE__\nreturn !puts("found");\n#endif\n', []],
    ['under a test script', '', ['--test', 'test.sh']],
  ])('a program that misses a file %s is not blamed on the compiler', async (_, start, options) => {
    const source = `int main(void) {\n${start}puts(fopen(DATA, "r") ? "found" : "missing"); }`;
    const script = '#!/bin/sh\n"$FAULTLINE_PROGRAM" | grep -q missing\n';
    const { run, home } = withProgram(source, { data: '', 'bug/expected': 'found\n', 'bug/test.sh': script });
    chmodSync(join(home, 'bug/test.sh'), 0o755);
    const { stderr, exitCode } = await run(['isolate', 'a.c', '-q', ...options, '--', '-O1', `-DDATA="${home}/data"`]);
    expect(stderr).toContain(`The sandbox denied the program reading ${home}/data.`);
    expect(stderr).toContain('--no-sandbox');
    expect(exitCode).toBe(3);
  });

  test('a runner reads the paths in its command, and is told when it needs more', async () => {
    const files = {
      'tools/run': '#!/bin/sh\ncat "$1" ${1%/*}/$2\n',
      'tools/named': 'named\n',
      'tools/other': 'other\n',
    };
    const { run, home } = withProgram('int main(void) {}', { ...files, 'bug/expected': 'named\nnamed\n' });
    chmodSync(join(home, 'tools/run'), 0o755);
    const under = async (second: string) => {
      const runner = `${home}/tools/run ${home}/tools/named ${second}`;
      return (await run(['verdict', 'a.c', '--runner', runner, '--expect-stdout', 'expected', '--', '-O1'])).all;
    };
    expect(await under('named')).toMatch(/^Passes/m);
    expect(await under('other')).toMatch(/denied the program or its runner reading \S+\/tools\/other\..*--no-sandbox/);
  });
});

test('where no mechanism works, nothing runs until the user says so', async () => {
  const { run } = machine({ ...hosts[0], lacks: 'everything' }, { 'bug/a.c': 'int main(void) {}' });
  const refused = await run(['isolate', 'a.c', '--', '-O1']);
  expect(refused.stderr).toMatch(
    /sandbox cannot start.*With bubblewrap: .*Without bubblewrap: Landlock: [^]*--no-sandbox/,
  );
  expect(refused.exitCode).toBe(2);
  expect((await run(['verdict', 'a.c', '--no-sandbox', '--reference=-O0', '--', '-O1'])).stdout).toMatch(/^Passes/);
});
