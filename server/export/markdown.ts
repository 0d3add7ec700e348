import type { Reduction } from '../protocol/operations';
import type { Frame, Report } from '../protocol/report';
import { joinWords } from '../protocol/shell-words';

/** GitHub refuses a comment of more than 65,536 characters. */
const sourceCharacters = 30_000;
const commandCharacters = 6000;
const outputCharacters = 3000;

/** A comment for an issue. Whatever came from the reproducer or the compiler is set as code, so it stays text. */
export function toMarkdown(report: Report, reduction?: Reduction): string {
  const { failure, toolchain } = report;
  const compiler = `${toolchain.family.toUpperCase()} ${toolchain.version} ${toolchain.commit?.slice(0, 12) ?? ''}`;
  const notes = [...report.notes, ...(reduction?.notes ?? [])];
  const sections = [
    `This is a **${failure.kind}** in ${code(compiler)}: ${code(failure.summary)}`,
    ...reproducerSection(report, reduction),
    ...list('Causal passes', causalPasses(report)),
    ...list('Suspect functions', suspectFunctions(report)),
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

function reproducerSection({ reproducer, command }: Report, reduction: Reduction | undefined): string[] {
  const source = (text: string, label: string) =>
    text.length > sourceCharacters ? 'The source is too long for a comment. Attach it as a file.' : fence(text, label);
  if (reduction) {
    const sizes = `Reduced from ${reduction.linesBefore} to ${reduction.linesAfter} lines.`;
    return ['### Reproducer', sizes, source(reduction.text, 'llvm')];
  }
  const { language, text } = reproducer;
  const output = command.compiler === 'opt' || command.args[0] === '-cc1' ? ['-S'] : [];
  const compileOnly = /clang|gcc/.test(command.compiler) && output.length === 0 && !/\bmain\b/.test(text) ? ['-c'] : [];
  const words = [command.compiler, ...command.args, ...output, ...compileOnly, `reproducer.${language}`];
  const line = joinWords(words);
  const label = { ll: 'llvm', bc: '', c: 'c', i: 'c', cpp: 'cpp', ii: 'cpp' }[language];
  return [
    '### Reproducer',
    language === 'bc' ? 'The source is bitcode. Attach it as a file.' : source(text, label),
    line.length > commandCharacters ? 'The command is too long for a comment. Attach it as a file.' : fence(line, 'sh'),
  ];
}

/** Without LLVM's stack dump and the source root, which tell of this machine's folders and nothing of the bug. */
function compilerMessage({ failure, toolchain }: Report): string | undefined {
  const message = failure.output?.split(/^(?:PLEASE submit a bug|Stack dump:)/m, 1)[0];
  return toolchain.sourceRoot ? message?.replaceAll(`${toolchain.sourceRoot}/`, '') : message;
}

function describeFrame(frame: Frame): string {
  return frame.path ? `${frame.function} at ${frame.path}:${frame.line ?? '?'}` : frame.function;
}

function causalPasses({ steps }: Report): string[] {
  return steps
    .filter((step) => step.causal || step.role === 'guilty')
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

function backticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function code(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim().slice(0, 400) || '?';
  const ticks = backticksAround(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

function fence(text: string, label: string): string {
  const ticks = backticksAround(text, 3);
  return `${ticks}${label}\n${text.trimEnd()}\n${ticks}`;
}
