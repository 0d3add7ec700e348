// Finds the libraries that a failure needs and the toolchain has not instrumented.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StepInfo } from '../../analysis/stages/types';
import type { MissingCode } from '../../base/protocol/report';
import type { CodeMap } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import { backEnd } from '../llvm-codegen/component';
import { middleEnd } from '../llvm-opt/component';
import { librariesOf } from './build/libraries';

/** The steps whose pass, by the checkout's own registry, has a `run` method that the map does not know. */
export function stepsOutsideMap(steps: readonly StepInfo[], map: CodeMap, sourceRoot: string): StepInfo[] {
  const classes = passClasses(sourceRoot);
  const isMissing = (passClass?: string) => passClass && map.defines?.(`${passClass}::run`) === false;
  return steps.filter(({ name }) => !/^(verify$|no-op-)/.test(name) && isMissing(classes.get(name)));
}

/** The libraries, of those that are not instrumented, that hold these passes. */
export function librariesOfPasses(steps: readonly StepInfo[], { sourceRoot, libraries }: Toolchain): string[] {
  if (!sourceRoot || steps.length === 0) return [];
  const classes = passClasses(sourceRoot);
  const definition = new RegExp(`\\b(${steps.flatMap(({ name }) => classes.get(name) ?? []).join('|')})::\\s*run\\(`);
  const definesPass = (folder: string) =>
    readdirSync(folder).some(
      (name) => name.endsWith('.cpp') && definition.test(readFileSync(join(folder, name), 'latin1')),
    );
  return librariesOf(sourceRoot, [middleEnd, backEnd])
    .filter(({ name, folder }) => !libraries.includes(name) && !folder.includes('/Target/'))
    .filter(({ folder }) => definesPass(join(sourceRoot, folder)))
    .map(({ name }) => name);
}

/** Sorts the wanted libraries that the toolchain lacks into the options of `prepare` that add them. */
export function missingCode(
  tool: 'opt' | 'llc',
  wanted: readonly string[],
  { sourceRoot, libraries }: Toolchain,
): MissingCode {
  const lacking = (sourceRoot ? librariesOf(sourceRoot, [middleEnd, backEnd]) : []).filter(
    // Our opt has no coverage in the back end.
    ({ name, component }) =>
      wanted.includes(name) && !libraries.includes(name) && (tool === 'llc' || component.isPrimary),
  );
  const backend = lacking.filter(({ folder }) => folder.includes('/Target/')).map(({ name }) => name);
  const others = lacking.map(({ name }) => name).filter((name) => !backend.includes(name));
  // A target brings the code generator with it.
  return { libraries: others.filter((name) => name !== 'CodeGen' || backend.length === 0), backend };
}

/** The library of the file in which an assertion failed, or unreachable code was reached. */
export function libraryOfCrash(stderr: string): string[] {
  // opt: /src/llvm/lib/Transforms/Utils/Local.cpp:103: …: Assertion `I' failed.
  const line = /^.*(Assertion `|UNREACHABLE executed).*/m.exec(stderr)?.[0] ?? '';
  return /\/lib\/(?:Transforms\/|Target\/)?(\w+)\/[\w/]+\.\w+:\d/.exec(line)?.slice(1) ?? [];
}

function passClasses(sourceRoot: string): Map<string, string> {
  // FUNCTION_PASS("adce", ADCEPass())      FUNCTION_PASS_WITH_PARAMS("gvn", "GVNPass", …
  const entries = readRegistry(sourceRoot).matchAll(/_PASS\w*\(\s*"([\w-]+)",\s*"?(?:llvm::)?(\w+)/g);
  return new Map([...entries].map(([, name, passClass]) => [name!, passClass!]));
}

function readRegistry(sourceRoot: string): string {
  try {
    return readFileSync(join(sourceRoot, 'llvm/lib/Passes/PassRegistry.def'), 'utf8');
  } catch {
    return '';
  }
}
