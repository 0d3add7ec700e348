// Formats a counterexample as a sentence and as a listing.
import type { InstructionValue, WrongRun } from '../../../base/protocol/wrong-run';
import { settingInWords } from '../machine/settings';

const mostLines = 40;
const widestText = 72;

/** "@f returns 1 instead of 0 when %x = 3" */
export function sentenceOf({ function: name, problem, inputs }: WrongRun): string {
  const given = inputs.slice(0, 4).map((it) => settingInWords(it.name, it.value) ?? `${it.name} = ${it.value}`);
  return `${name} ${problem}${given.length > 0 ? ` when ${given.join(', ')}${inputs.length > 4 ? ', …' : ''}` : ''}`;
}

/** The inputs, where the values first differ, and then each side's values around that place. */
export function textOf({ inputs, before, after, parting }: WrongRun): string {
  const section = (title: string, lines: string[]) => (lines.length > 0 ? [`${title}:`, ...lines] : []);
  const table = (rows: [mark: string, InstructionValue][]) => {
    const width = Math.min(widestText, Math.max(...rows.map(([, { text }]) => text.length)));
    const note = ({ value, times }: InstructionValue) =>
      value ? `  ; ${value}${times ? ` (the last of ${times})` : ''}` : '';
    return rows.map(([mark, row]) => `${mark}${row.text.padEnd(width)}${note(row)}`.trimEnd());
  };
  const side = (values: InstructionValue[], marked?: InstructionValue) => {
    const middle = values.findIndex((it) => it.line === marked?.line);
    const from = Math.max(0, Math.min(middle - mostLines / 2, values.length - mostLines));
    const rows = table(values.slice(from, from + mostLines).map((it) => [it.line === marked?.line ? '> ' : '  ', it]));
    return [...(from > 0 ? ['  …'] : []), ...rows, ...(from + mostLines < values.length ? ['  …'] : [])];
  };
  const differing = (['before', 'after'] as const).flatMap((name): [string, InstructionValue][] =>
    parting[name] ? [[`  ${name.padEnd(8)}`, parting[name]]] : [],
  );
  const given = inputs.map(({ name, type, value }) => `  ${type} ${name} = ${value}`);
  return [
    ...section('The values first differ at', table(differing)),
    ...section('Input', given),
    ...section('Before', side(before, parting.before)),
    ...section('After', side(after, parting.after)),
  ].join('\n');
}
