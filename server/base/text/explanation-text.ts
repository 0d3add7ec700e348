// Writes an explanation's wrong changes and decisive branches as plain lines.
import type { Change, DecisiveBranch, Explanation, InSource, Origin } from '../protocol/explanation';
import { counted, placeOf, shorten } from './phrases';

const signs = { created: '+', changed: '~', replaced: '-', erased: '-' };
const longestInstruction = 110;

/** The line that made a change, and the first caller in another file, or else its own caller. */
function originLines(verb: string, [maker, ...callers]: Origin): string[] {
  if (!maker) return [];
  const others = callers.filter((frame) => frame.function !== maker.function && frame.path.endsWith('.cpp'));
  const asker = (maker.path.includes('/Utils/') && others.find(({ path }) => path !== maker.path)) || others[0];
  const rows = [[`${verb} ${maker.function}`, maker] as const];
  if (asker) rows.push([`for ${asker.function}`, asker]);
  const width = Math.max(...rows.map(([text]) => text.length));
  return rows.map(([text, place]) => `${text.padEnd(width)}   ${placeOf(place)}`);
}

export function changeLines({ kind, text, was, by, why, origin }: Change): string[] {
  const shown = `${signs[kind]} ${shorten(text, longestInstruction)}${by ? `  → ${shorten(by, 40)}` : ''}`;
  const told = why && shorten(why, 160);
  return [
    ...(told && shown.length + told.length > 110 ? [shown, told] : [`${shown}   ${told ?? ''}`.trimEnd()]),
    ...(was && was !== text ? [`was ${shorten(was, longestInstruction)}`] : []),
    ...originLines(was === text ? 'moved or rewired by' : `${kind} by`, origin),
  ];
}

/** With the label that LLVM's tracker gives such a crash. Each is a first line and its details. */
export function sourceLines({ place, doing, diagnostics, isValid, because }: InSource): string[][] {
  const validity =
    isValid === undefined
      ? 'The code may be valid'
      : isValid
        ? 'The code is valid (crash-on-valid)'
        : 'The code is invalid (crash-on-invalid)';
  return [
    ...(doing.length > 0 ? [[place?.text ? `${place.line} | ${place.text}` : 'The compiler was at:', ...doing]] : []),
    ...(diagnostics.length > 0 ? [['Before the crash, it reported:', ...diagnostics]] : []),
    [`${validity}: ${because}.`],
  ];
}

/** The wrong changes or what a crash was handling, and then the findings. Each is a first line and its details. */
export function wrongChanges(explanation: Explanation, most = 3): string[][] {
  const { source, findings = [] } = explanation;
  const lines = findings.map(({ text, places }) => [
    text,
    ...places.map((it) => `${it.role} ${it.function}   ${placeOf(it)}`),
  ]);
  return source ? sourceLines(source) : [...changesAtFault(explanation, most), ...lines];
}

function changesAtFault({ changes, handling, patterns = [] }: Explanation, most: number): string[][] {
  const wrong = changes.filter((change) => change.wrong).slice(0, most);
  const named = patterns.map((pattern) => `named by the pattern at ${placeOf(pattern)}`);
  if (!handling) return wrong.map((change) => [...changeLines(change), ...named]);
  return [[`${shorten(handling.text, longestInstruction)}   was being handled`, ...originLines('in', handling.origin)]];
}

export const wrongChangeLines = (explanation: Explanation, most?: number) =>
  wrongChanges(explanation, most).map((lines) => lines.join('\n  '));

export function branchLine(branch: DecisiveBranch): string {
  const { condition = branch.function, was, hit, executions = 1 } = branch;
  const when = executions > 1 && hit ? ` (hit ${hit})` : '';
  const value = was === undefined ? '' : `was ${was}; `;
  return `${placeOf(branch)}   ${condition}   ${value}the failure disappears when it is inverted${when}${branch.tests ? `, ${effectOnTests(branch.tests)}` : ''}`;
}

/** Completes "the failure disappears when it is inverted, …". */
export function effectOnTests({ tried, changed }: NonNullable<DecisiveBranch['tests']>): string {
  if (tried === 0) return 'and no small test of the sample reaches it';
  return `${changed ? `but ${changed}` : 'and none'} of ${counted(tried, 'other test')} ${changed > 1 ? 'change' : 'changes'}`;
}
