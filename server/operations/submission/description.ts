// Drafts the text of a pull request.
import { basename, extname } from 'node:path';
import type { DescribeRequest, FixResult } from '../../base/protocol/operations';
import { passDriverOf } from '../../base/protocol/pass-drivers';
import { code, fence } from '../../base/text/markdown';
import { counted } from '../../base/text/phrases';
import { printableData } from '../../base/text/printable';

/** These hold many passes, so a title names the file instead. */
const mixedFolders = /^(Analysis|CodeGen|IPO|IR|Instrumentation|Scalar|Support|Transforms|Utils|Vectorize|gcc)$/;
const mostCharacters = 3000;

/** A draft of the pull request's text, from what was measured. Its first line is the title. */
export function describeFix(request: DescribeRequest): string {
  const { result, test, report } = printableData(request);
  const { reproducer } = result;
  const functions = (result.editedFunctions ?? []).map(({ name }) => name.replace(/.*::/, ''));
  const pass = reproducer?.guiltyPass;
  // Among several, some may belong to other work in the checkout.
  const onlyFile = result.changedFiles.length === 1 ? result.changedFiles[0] : undefined;
  const component = componentOf(result.editedFunctions?.[0]?.path ?? onlyFile) ?? pass ?? 'LLVM';
  const fault = { crash: 'crash', hang: 'infinite loop', miscompilation: 'miscompile' }[reproducer?.kind ?? 'crash'];
  const title = `[${component}] Fix ${fault}${functions[0] ? ` in ${functions[0]}` : ''}`;
  const labels: Record<string, string> = { '.ll': 'llvm', '.s': 'asm', '.mir': 'yaml', '.c': 'c', '.cpp': 'cpp' };
  const shown = (title: string, text: string | undefined, extension = '.ll') =>
    text && text.length <= mostCharacters
      ? [`${title}:`, fence(text, labels[extension] ?? passDriverOf(extension.slice(1))?.language ?? 'text')]
      : [];
  const output = test ? test.outputExtension : reproducer?.outputExtension;
  const story = report?.explanation?.story;
  return (
    [
      title.replace(/[^\w\s[\]:~.+-]/g, ''),
      ...(result.fixed ? [] : [`**The check did not pass.** ${code(result.summary)}`]),
      '### Cause',
      ...(reproducer?.before
        ? [`${pass ? `${code(pass)} fails` : 'The compiler fails'} with ${code(reproducer.before)}`]
        : []),
      ...(story ? [fence(story, 'text')] : []),
      `The fix is in ${(functions.length > 0 ? functions : result.changedFiles).map(code).join(', ') || 'no file'}.`,
      '<!-- Say here why the old code was wrong, and why the new code is right. -->',
      '### Before and after',
      ...shown(
        'Input',
        test?.input ?? (report?.reproducer.language === 'll' ? report.reproducer.text : undefined),
        test && extname(test.path),
      ),
      ...(test?.before === undefined && reproducer?.before
        ? [`Before: ${code(reproducer.before)}`]
        : shown('Before', test?.before, output)),
      ...shown('After', test?.after ?? reproducer?.output, output),
      '### What was checked',
      [
        ...(request.isOutdated
          ? ['Nothing. The source has changed since the last check, so this edit is unchecked.']
          : checksOf(result)),
        ...(test && !request.isOutdated
          ? [`The new test ${code(test.path)} fails without the fix, and passes with it.`]
          : []),
      ]
        .map((line) => `- ${line}`)
        .join('\n'),
      'These are tests, not a proof. This text was drafted with Faultline.',
    ].join('\n\n') + '\n'
  );
}

function checksOf({ reproducer, witnesses, variants, comparison, lit }: FixResult): string[] {
  return [
    reproducer && `The reproducer ${reproducer.passes ? 'passes' : 'still fails'}: ${code(reproducer.summary)}`,
    witnesses?.total &&
      `${witnesses.stillFailing.length} of ${counted(witnesses.total, 'similar input')} that failed still do.`,
    variants?.total &&
      `${variants.failing.length} of ${counted(variants.total, 'variant')} in widths, vectors, flags and operands fail.`,
    comparison?.total &&
      `The output changes for ${comparison.changed.length} of ${counted(comparison.total, 'input')} that compiled before.`,
    lit
      ? `${counted(lit.total, 'test')} in ${lit.directories.slice(0, 4).map(code).join(', ')}${lit.directories.length > 4 ? ' and other folders' : ''} ran, with ${counted(lit.newFailures.length, 'new failure')}.`
      : 'lit was not run.',
  ].flatMap((line) => line || []);
}

function componentOf(path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const folder = /\/Target\/(\w+)\//.exec(path)?.[1] ?? path.split('/').at(-2) ?? '';
  return mixedFolders.test(folder) || !folder ? basename(path).replace(/\.\w+$/, '') : folder;
}
