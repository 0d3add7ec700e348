// Answers a reducer's interestingness test inside this process.
import { constants, openSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { diagnostic } from '../../base/diagnostics';
import { describeEnd, succeeded } from '../../base/process/runner';
import { liesIn } from '../../base/process/sandbox/paths';
import type { ProcessResult } from '../../base/process/spawn';
import type { Session } from '../session';

// llvm-reduce runs its test thousands of times, so the test only hands the candidate's path to us and waits.
// C-Vise kills a test that it no longer needs, so an answer names the process that it is for.
const script = `printf '%s %s\\n' $$ "$2" > "$1/questions"
while read -r asker status; do [ "$asker" = $$ ] && exit "$status"; done < "$1/answers"
exit 1
`;

/** Lets another program's interestingness test be answered in this process. */
export interface TestBridge {
  /** The test's command, to which the path of a candidate is added. */
  command: string[];
  /** Answers until `close`. Rejects when `isInteresting` does. */
  serve(isInteresting: (text: string) => Promise<boolean>): Promise<void>;
  close(): void;
}

export async function openTestBridge(
  { runner, scratch }: Session,
  encoding: BufferEncoding = 'utf8',
): Promise<TestBridge> {
  const folder = scratch.freshDirectory();
  await runner.output({ file: 'mkfifo', args: ['questions', 'answers'], cwd: folder, isTrusted: true });
  writeFileSync(join(folder, 'test.sh'), script);
  // Holding both ends open means that opening never blocks, and that one test's exit is not the end of the input.
  const open = (name: string) => openSync(join(folder, name), constants.O_RDWR | constants.O_NONBLOCK);
  const questions = new Socket({ fd: open('questions'), writable: false });
  const answers = new Socket({ fd: open('answers'), readable: false });
  const paths = createInterface({ input: questions });
  let closed = false;
  return {
    command: ['/bin/sh', join(folder, 'test.sh'), folder],
    async serve(isInteresting) {
      for await (const question of paths) {
        if (closed) return;
        const [, asker, path] = /^(\d+) (.*)/s.exec(question)!;
        const isOurs = liesIn([scratch.directory], path!);
        const text = isOurs ? await readFile(path!, encoding).catch(() => undefined) : undefined;
        const interesting = text !== undefined && (await isInteresting(text));
        if (!closed) answers.write(`${asker} ${interesting ? 0 : 1}\n`);
      }
    },
    close() {
      closed = true;
      paths.close();
      questions.destroy();
      answers.destroy();
    },
  };
}

/** For a reducer that was stopped, or that failed. */
export function endedEarly(reducer: string, result: ProcessResult, seconds: number, { host }: Session) {
  if (result.stopped === 'time') return diagnostic('reducer-stopped', { reducer, seconds });
  if (succeeded(result)) return undefined;
  host.log(result.stderr.slice(-4000));
  return diagnostic('reducer-failed', { reducer, ending: describeEnd(result) });
}
