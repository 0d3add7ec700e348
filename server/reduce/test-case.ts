import { LlcSubject } from '../compilers/llvm/llc-subject';
import { OptSubject } from '../compilers/llvm/opt-subject';
import { pipelineSequence, splitPipelineFlags } from '../compilers/llvm/pass-sequence';
import { parsePipeline } from '../compilers/llvm/pipeline';
import type { Subject } from '../compilers/types';
import { FaultlineError } from '../protocol/errors';
import { joinWords } from '../protocol/shell-words';

/** All that a RUN line and the file around it say. */
export interface TestCase {
  ir: string;
  /** Without the input and the output. */
  args: string[];
}

/** `opt` or `llc`, as a RUN line runs it. */
export interface Runnable {
  tool: 'opt' | 'llc';
  start: TestCase;
  /** Runs exactly the case's arguments. */
  subjectFor(test: TestCase): Subject;
  passesOf(test: TestCase): string[];
  runLine(test: TestCase): string;
}

export function runnableOf(subject: Subject, guilty: readonly number[]): Runnable {
  if (subject instanceof OptSubject) return optRunnable(subject);
  if (subject instanceof LlcSubject) return llcRunnable(subject, guilty);
  const cause = 'This failure shows only under clang, not under opt or llc, so there is no IR test to reduce.';
  throw new FaultlineError('bad-input', `${cause} Reduce the source with C-Vise or C-Reduce.`);
}

function optRunnable({ setup, input, steps }: OptSubject): Runnable {
  const subjectFor = ({ ir, args }: TestCase) => {
    const { pipelines, others } = splitPipelineFlags(args);
    const sequence = pipelineSequence(parsePipeline(pipelines.join(',')));
    return new OptSubject({ ...setup, sequence, flags: others, referenceIr: undefined }, ir);
  };
  return {
    tool: 'opt',
    start: { ir: input, args: [...setup.sequence.flags(steps.map(({ id }) => id)), ...setup.flags] },
    subjectFor,
    passesOf(test) {
      // The old pass manager's passes are flags.
      const legacy = steps.filter(({ text }) => test.args.includes(text));
      return [...subjectFor(test).steps, ...legacy].map(({ name }) => name);
    },
    runLine: ({ args }) => `; RUN: ${joinWords(['opt', ...args, '-S', '%s'])}`,
  };
}

function llcRunnable({ setup, input, steps }: LlcSubject, guilty: readonly number[]): Runnable {
  return {
    tool: 'llc',
    // Leaving passes out makes an llc command longer, so all of them run.
    start: { ir: input, args: setup.flags },
    subjectFor: ({ ir, args }) => new LlcSubject({ ...setup, flags: args, allSteps: [] }, ir),
    passesOf: () => steps.filter(({ id }) => guilty.includes(id)).map(({ name }) => name),
    runLine: ({ args }) => `; RUN: ${joinWords(['llc', ...args, '%s', '-o', '-'])}`,
  };
}
