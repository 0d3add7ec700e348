// Writes the first prompt of a repair.
import type { Ask } from '..';
import type { Report } from '../../base/protocol/report';
import { dataNotice, functionText, quoted, reportText } from '../../base/text/model-text';
import { replyFormat } from './reply';

const listedFunctions = 3;

const task = `You are fixing a bug in LLVM. Find its cause, say it in a few sentences, and give the smallest patch that \
is right for every input like the reproducer. The place that fails is often not the place at fault. Your patch is \
built and checked: one that removes or bypasses an assertion, switches a transform off, fits only the reproducer or \
breaks a regression test is rejected, and you are told why. ${dataNotice}`;

/** The task, the explanation, and the source of the likeliest functions. */
export async function firstPrompt(report: Report, ask: Ask): Promise<string> {
  const listings = [];
  for (const suspect of report.functions.slice(0, listedFunctions)) {
    const source = await ask('readSource', { path: suspect.path, toolchain: report.toolchain.id });
    listings.push(functionText(report, suspect, source));
  }
  const { language, text } = report.reproducer;
  const reproducer = quoted('The reproducer', language === 'bc' ? undefined : text);
  // The model needs no path of the user's machine.
  const explained = reportText({ ...report, toolchain: { ...report.toolchain, sourceRoot: 'the source root' } });
  return [task, replyFormat, ...reproducer, explained, ...listings].join('\n\n');
}
