// The inputs that choose how a function's environment behaves.
// Inputs that are no value of the program: they choose how its surroundings behave.
export const unknownWrites = 'whether unknown functions write to memory';
export const denormalFlushing = (side: 'operands' | 'results') => `the flushing of denormal ${side}`;

/** By the value of `denormalFlushing`. Any other is `ieee`. */
export const denormalModes = ['ieee', 'preserve-sign', 'positive-zero'];

/** Completes "… when". Undefined for an input that is no setting. */
export function settingInWords(name: string, shown: string): string | undefined {
  if (name === unknownWrites) return `unknown functions write to ${shown === 'true' ? '' : 'no '}memory`;
  const side = (['operands', 'results'] as const).find((it) => name === denormalFlushing(it));
  // It has two bits, and is shown with a sign.
  return side && `the denormal mode of ${side} is ${denormalModes[Number(shown) & 3] ?? 'ieee'}`;
}
