// Finds the sources that define the debug helpers which a release build leaves out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Code with assertions calls helpers such as `Value::dump`, which a release build leaves out. Given a failed link's
 * output, this finds the sources that seem to define what is missing.
 */
export function sourcesDefining(linkerOutput: string, sourceRoot: string, sources: readonly string[]): string[] {
  // ld.lld: error: undefined symbol: llvm::Value::dump() const
  const symbols = [...linkerOutput.matchAll(/undefined (?:hidden )?symbol: (?:llvm::)?([\w:]+)/g)];
  const names = new Set(symbols.map(([, name]) => name!.split('::').slice(-2).join('::')));
  if (!names.size) return [];
  // A definition starts at the left margin, unlike a call.
  const definition = new RegExp(`^(?:\\w.*[ *&:])?(?:${[...names].join('|')})\\b`, 'm');
  return sources.filter((source) => {
    const text = readFileSync(join(sourceRoot, source), 'latin1');
    return text.includes('NDEBUG') && definition.test(text);
  });
}
