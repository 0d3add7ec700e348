// Writes the first message of a repair.
import { omit } from 'lodash-es';
import type { Ask } from '..';
import type { Report } from '../../base/protocol/report';
import { dataNotice, functionText, quoted, reportText } from '../../base/text/model-text';
import type { Tool } from '../model-tools/tool';
import { replyFormat } from './reply';

const [rankedListed, mostListed] = [3, 6];

const task = `You are fixing a bug in LLVM. Find its cause, say it in a few sentences, and give the smallest patch that \
is right for every input like the reproducer. The place that fails is often not the place at fault. Your patch is \
built and checked: one that removes or bypasses an assertion, switches a transform off, fits only the reproducer or \
breaks a regression test is rejected, and you are told why. ${dataNotice}`;

export const propertiesOf = (tool: Tool) => (tool.inputSchema() as { properties?: object }).properties ?? {};

/** The task, the tools, the explanation, and the source of the likeliest functions and of those that the explanation names. */
export async function firstPrompt(report: Report, tools: Record<string, Tool>, ask: Ask): Promise<string> {
  const { changes = [], findings = [] } = report.explanation ?? {};
  const blamed = report.failure.kind === 'hang' ? changes : changes.filter(({ wrong }) => wrong);
  const places = [...blamed.flatMap(({ origin }) => origin.slice(0, 1)), ...findings.flatMap((it) => it.places)];
  const named = places.flatMap(
    (place) => report.functions.find(({ name, path }) => name === place.function && path === place.path) ?? [],
  );
  const listings = [];
  for (const suspect of [...new Set([...report.functions.slice(0, rankedListed), ...named])].slice(0, mostListed)) {
    const source = await ask('readSource', { path: suspect.path, toolchain: report.toolchain.id });
    listings.push(functionText(report, suspect, source));
  }
  const offered = Object.entries(tools).map(
    ([name, tool]) => `${name} ${JSON.stringify(omit(propertiesOf(tool), 'toolchain'))}\n  ${tool.description}`,
  );
  const { language, text } = report.reproducer;
  const reproducer = quoted('The reproducer', language === 'bc' ? undefined : text);
  // The model needs no path of the user's machine.
  const explained = reportText({ ...report, toolchain: { ...report.toolchain, sourceRoot: 'the source root' } });
  const toolList = `The tools run the compiler without your patch. This bug is result 1.\n${offered.join('\n')}`;
  return [task, replyFormat, toolList, ...reproducer, explained, ...listings].join('\n\n');
}
