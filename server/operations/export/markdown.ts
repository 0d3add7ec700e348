// Exports a report as a Markdown comment for an issue.
import type { Frame, Report } from '../../base/protocol/report';
import { branchLine, wrongChanges } from '../../base/text/explanation-text';
import { code, fence } from '../../base/text/markdown';
import { causalSteps, confidenceSentence, evidenceSentence } from '../../base/text/report-text';
import { caseSection } from './markdown-case';

const outputCharacters = 3000;

/** A comment for an issue. */
export function toMarkdown(report: Report): string {
  const { failure, toolchain, reduction } = report;
  const compiler = `${toolchain.family.toUpperCase()} ${toolchain.version} ${toolchain.commit?.slice(0, 12) ?? ''}`;
  const notes = [...report.notes, ...(reduction?.notes ?? [])];
  const chances = confidenceSentence(report);
  const sections = [
    `This is a **${failure.kind}** in ${code(compiler)}: ${code(failure.summary)}`,
    ...[evidenceSentence(failure) ?? []].flat(),
    ...report.warnings.map((warning) => `**Warning:** ${code(warning)}`),
    ...storySection(report),
    ...caseSection(report),
    ...list('Causal passes', causalPasses(report)),
    ...list('Suspect functions', suspectFunctions(report)),
    ...(chances ? [chances] : []),
    ...list('Decisive branches', report.explanation?.branches?.map((it) => code(branchLine(it))) ?? []),
    ...list('Suspect lines', suspectLines(report)),
    ...folded('Expected', failure.expected),
    ...folded('Actual', failure.actual),
    ...folded('Counterexample', failure.counterexample),
    ...folded('Compiler output', compilerMessage(report)),
    ...folded('Stack', failure.stack.slice(0, 20).map(describeFrame).join('\n')),
    ...folded('Notes', notes.join('\n')),
    '<sub>Isolated with Faultline. Causal passes are tested; the ranking is an estimate.</sub>',
  ];
  return `${sections.join('\n\n')}\n`;
}

function storySection({ explanation }: Report): string[] {
  if (!explanation) return [];
  const lines = wrongChanges(explanation).map((change) => `- ${change.map(code).join('\n  - ')}`);
  return [[code(explanation.story), ...lines].join('\n')];
}

/** Without LLVM's stack dump and the source root, which tell of this machine's folders and nothing of the bug. */
function compilerMessage({ failure, toolchain }: Report): string | undefined {
  const message = failure.output?.split(/^(?:PLEASE submit a bug|Stack dump:)/m, 1)[0];
  return toolchain.sourceRoot ? message?.replaceAll(`${toolchain.sourceRoot}/`, '') : message;
}

function describeFrame(frame: Frame): string {
  return frame.path ? `${frame.function} at ${frame.path}:${frame.line ?? '?'}` : frame.function;
}

function causalPasses(report: Report): string[] {
  return causalSteps(report)
    .slice(0, 30)
    .map((step) => `${code(step.text)}: ${step.role === 'guilty' ? '**guilty**' : step.role}`);
}

function suspectFunctions({ functions }: Report): string[] {
  return functions.slice(0, 5).map(({ name, path, line }) => `${code(name)} in ${code(`${path}:${line}`)}`);
}

function suspectLines({ spans }: Report): string[] {
  return spans.slice(0, 5).map(({ path, line, endLine, reasons }) => {
    const place = code(`${path}:${line}${endLine > line ? `-${endLine}` : ''}`);
    return [place, ...reasons.slice(0, 3).map((reason) => `   - ${code(reason)}`)].join('\n');
  });
}

function list(title: string, items: string[]): string[] {
  return items.length === 0 ? [] : [`### ${title}`, items.map((item) => `1. ${item}`).join('\n')];
}

function folded(title: string, text: string | undefined): string[] {
  if (!text?.trim()) return [];
  const shown = text.length > outputCharacters ? `${text.slice(0, outputCharacters)}\n…` : text;
  return [`<details><summary>${title}</summary>`, fence(shown, 'text'), '</details>'];
}
