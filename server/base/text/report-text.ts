// The facts and sentences about a report that every interface shows.
import { wordsOf, type Diagnostic } from '../diagnostics';
import type { Audience } from '../diagnostics/voice';
import type { Failure, Report } from '../protocol/report';
import { joinWords } from './shell-words';

export const commandLine = ({ compiler, args = [] }: { compiler: string; args?: string[] }) =>
  joinWords([compiler, ...args]);

/** Steps count from 1 wherever a person reads them. */
export const stepNumber = ({ steps }: Report, id: number) => steps.findIndex((step) => step.id === id) + 1;

export const causalSteps = ({ steps }: Report) => steps.filter((step) => step.causal || step.role === 'guilty');

export function guiltyPasses({ steps }: Report): string[] {
  return [...new Set(steps.filter(({ role }) => role === 'guilty').map(({ name }) => name))];
}

/** The five likeliest functions, each with its most suspect line. */
export function suspectsOf({ functions, spans }: Report) {
  return functions.slice(0, 5).map(({ name, path, line, reasons }) => {
    const best = spans.find((span) => span.path === path && span.function === name);
    return { name, path, line: best?.decidingLine ?? line, reasons: reasons.slice(0, 3) };
  });
}

/** More likely than not, the fault lies outside the first five functions, and the first has no real lead. */
export const isFlat = ({ confidence }: Pick<Report, 'confidence'>) =>
  !!confidence && confidence.firstFive < 0.5 && confidence.firstFunction < 0.25;

/** Undefined for a report that has no chances: one with no heat, or one of the paper's rankers. */
export function confidenceSentence(report: Pick<Report, 'confidence'>): string | undefined {
  if (!report.confidence) return undefined;
  const percent = (value: number) => `${Math.round(100 * value)}%`;
  const { firstFunction, firstFive } = report.confidence;
  const flat = isFlat(report) ? 'The ranking is flat: no function stands out. ' : '';
  return `${flat}The chance of holding the fault is ${percent(firstFunction)} for the first function, and ${percent(firstFive)} for the first five.`;
}

/**
 * A result's notes in one reader's words. A saved result may hold unknown codes or wrong data, so a diagnostic is used
 * only if it reproduces the note that was stored with it.
 */
export function notesFor(result: { notes: string[]; diagnostics?: Diagnostic[] }, audience: Audience): string[] {
  return result.notes.map((note, index) => {
    const given = result.diagnostics?.[index];
    try {
      return given && wordsOf(given) === note ? wordsOf(given, audience) : note;
    } catch {
      return note;
    }
  });
}

/** A report's warnings, and the notes that are not among them. */
export function reportNotes(report: Report, audience: Audience): { warnings: string[]; notes: string[] } {
  const all = notesFor(report, audience);
  return {
    warnings: report.warnings.map((warning) => all[report.notes.indexOf(warning)] ?? warning),
    notes: all.filter((_, index) => !report.warnings.includes(report.notes[index]!)),
  };
}

/** How sure it is that the compiler is at fault, and why. Undefined where the report does not say. */
export function evidenceSentence({ evidence, kind, cause, judge, counterexample }: Failure): string | undefined {
  if (!evidence) return undefined;
  if (evidence === 'likely') {
    const basis =
      judge === 'script'
        ? 'your test fails, and passes with fewer passes'
        : 'the program goes wrong, and no check proves it to be at fault';
    return `Likely compiler bug: ${basis}.`;
  }
  const basis = counterexample
    ? 'there is a counterexample'
    : kind === 'hang'
      ? 'the compiler hangs'
      : kind === 'crash' && cause !== 'invalid-ir'
        ? 'the compiler crashes'
        : 'valid IR becomes invalid';
  return `Confirmed compiler bug: ${basis}.`;
}
