import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CodeMap } from '../../coverage/types';
import type { StepInfo } from '../types';

/** The steps whose pass, by the checkout's own registry, has a `run` method that the map does not know. */
export function stepsOutsideMap(steps: readonly StepInfo[], map: CodeMap, sourceRoot: string): number[] {
  const classes = new Map<string, string>();
  // FUNCTION_PASS("adce", ADCEPass())      FUNCTION_PASS_WITH_PARAMS("gvn", "GVNPass", …
  for (const [, name, passClass] of readRegistry(sourceRoot).matchAll(
    /_PASS\w*\(\s*"([\w-]+)",\s*"?(?:llvm::)?(\w+)/g,
  )) {
    classes.set(name!, passClass!);
  }
  const isMissing = (passClass?: string) => passClass && map.defines?.(`${passClass}::run`) === false;
  return steps
    .filter(({ name }) => !/^(verify$|no-op-)/.test(name) && isMissing(classes.get(name)))
    .map(({ id }) => id);
}

function readRegistry(sourceRoot: string): string {
  try {
    return readFileSync(join(sourceRoot, 'llvm/lib/Passes/PassRegistry.def'), 'utf8');
  } catch {
    return '';
  }
}
