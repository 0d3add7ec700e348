import type { Reproducer } from '../input/types';
import { sampleIr } from './llvm/build/self-check';

/** A compile that gives one tool's passes something to change. */
export interface Sample {
  /** Its name among a toolchain's tools. */
  tool: string;
  reproducer: Reproducer;
  args: string[];
  /** With one of these instrumented, the sample has to reach a hook. */
  hookedLibraries: string[];
}

const sampleC = `int sum(const int *values, int count, int scale) {
  int total = 0;
  for (int i = 0; i < count; i++) total += (values[i] < 0 ? 0 : values[i]) * (scale * 8);
  return total;
}
`;

const reproducer = (compiler: Reproducer['compiler'], language: 'll' | 'c', text: string): Reproducer => ({
  name: `sample.${language}`,
  language,
  content: Buffer.from(text),
  compiler,
  origin: 'a sample',
  notes: [],
});

export const samples: Sample[] = [
  { tool: 'opt', reproducer: reproducer('opt', 'll', sampleIr), args: ['-O2'], hookedLibraries: ['IR', 'InstCombine'] },
  { tool: 'llc', reproducer: reproducer('llc', 'll', sampleIr), args: ['-O2'], hookedLibraries: ['CodeGen'] },
  { tool: 'cc1', reproducer: reproducer('gcc', 'c', sampleC), args: ['-O2'], hookedLibraries: ['cc1'] },
];
