// Messages about a project's build and its check.
import { indent } from '../../text/phrases';
import type { Messages, Of } from '../voice';

const showing = (said: string | undefined) => (said ? `\n${indent(said)}` : '');

export const projects = {
  note: {
    'in-project': ({ files, functions }: { files: string[]; functions: string[] }) =>
      `In the project, the failure needs only ${functions.length > 0 ? `${functions.join(' and ')}, in ` : ''}${files.join(' together with ')}.`,
    'crash-in-build': ({ name }: Of<'name'>) => `The compiler crashed on ${name}, so the check was not run.`,
    'needs-the-project': () =>
      "No real call could be made to fail on its own, so the project's check judged the passes, and the reproducer needs the rest of the project.",
  },
  warning: {
    'project-not-sanitized': () =>
      "The check could not be run with the sanitizers, so the project's own undefined behaviour is not ruled out.",
    'project-needs-aliasing': ({ name }: Of<'name'>) =>
      `The check passes when ${name} is compiled with -fno-strict-aliasing, so that file may access memory through a pointer of another type.`,
  },
  'not-reproduced': {
    'project-passes': () =>
      'No failure shows: the project builds, and its check passes. Check that the build optimises, as with -O2.',
  },
  'bad-input': {
    'not-a-project': ({ path }: Of<'path'>) =>
      `${path} is not a project's folder. Name the folder in which the build starts.`,
    'project-needs-driver': () => 'A project is built by clang or gcc. Choose one of those as the compiler.',
    'project-too-large': ({ directory, gigabytes }: Of<'directory' | 'gigabytes'>) =>
      `${directory} holds more than ${gigabytes} GB, which is too much to copy. Name a smaller folder, or move its data out.`,
    'project-does-not-build': ({ ending, said, denied }: Of<'ending'> & { said: string; denied: string[] }, say) =>
      `The build ${ending}. It runs in a copy of the folder, without configured build folders, the network or your variables.${denied.length > 0 ? ` It was denied ${denied.join(', ')}. If you trust it, ${say.addNoSandbox}.` : ''}${showing(said)}`,
    'nothing-recorded': ({ ranCompiler, said }: { ranCompiler: boolean; said: string }) =>
      `No compile was recorded. ${ranCompiler ? 'The compiler ran, but left no object or program of a C or C++ file.' : 'Either the build found nothing to do, or it names a compiler by its path or its version. Have it build from clean, with $CC and $CXX, as in "make CC=$CC".'}${showing(said)}`,
    'check-does-not-start': ({ said }: { said: string }) =>
      `The check could not be started. Its paths start at the project's folder.${showing(said)}`,
    'project-builds-outside': ({ path }: Of<'path'>) =>
      `The build writes ${path}, outside the project. Have it build inside the project's folder.`,
  },
  setup: {
    'project-gained-code': () =>
      'The code of the guilty pass has now been instrumented. Run the same command again for its heat.',
  },
  'cannot-judge': {
    'project-reference-does-not-build': ({ name, said }: Of<'name'> & { said?: string }, say) =>
      `${name} does not compile without optimisation. Give other flags with ${say.option('reference')}, such as -O1.${showing(said)}`,
    'project-does-not-link': ({ said }: { said?: string }, say) =>
      `Optimised and unoptimised objects of the project do not link together. Give other flags with ${say.option('reference')}, such as -O1.${showing(said)}`,
    'check-is-flaky': () =>
      'The check is flaky: it both passed and failed on the same program. Make it repeat its test, or leave out what varies.',
    'reference-fails-check': ({ said }: { said: string }, say) =>
      `The check fails without optimisation too, and the sanitizers find nothing. Check that it can pass, or give other flags with ${say.option('reference')}. Faultline repeats only compiles and links, so if the check runs a copy of the program, make that copy in the check.${showing(said)}`,
    'file-does-not-repeat': ({ name, summary, command }: Of<'name' | 'summary' | 'command'>) =>
      `The check fails when ${name} is optimised, but not when "${command}" is taken apart into its passes. ${summary} Preprocess that file, and isolate it with a test script.`,
  },
} satisfies Messages;
