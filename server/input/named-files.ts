// Reads the files that an input names and that lie in its folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf, type FaultlineError } from '../base/diagnostics/errors';
import { baseName } from '../base/protocol/tool-names';
import { decodeText, readInputFile } from './decode';
import { findingsOf, type Findings } from './findings';
import { asPartOfInput, readFindings } from './input';
import { isC, languageOfName } from './language';
import { limits } from './limits';
import { numberLines, textOf } from './lines';
import { readTranscript } from './transcript';

// [a.ll.gz](https://github.com/user-attachments/files/1/a.ll.gz)
const attachment = /https:\/\/github\.com\/[\w./-]{1,200}?\/files\/\d+\/([\w.+-]{1,200}\w)/g;

/** Adds the files that the input names and does not hold. Only its own folder is searched, whatever path it gives. */
export async function withNamedFiles(
  findings: Findings,
  name: string,
  directory: string,
  ownFlags: string[],
  admit: (path: string) => void,
): Promise<Findings> {
  const parts: Partial<Findings>[] = [findings];
  const isSourceFile = findings.sources[0]?.name === name;
  if (isSourceFile) parts.push({ commands: await crashScriptCommands(name, directory, admit) });
  const wanted = findings.sources.length === 0 ? missingFiles(findings) : linkedFiles(findings, ownFlags);
  const paths = new Set(wanted.flatMap((file) => findInFolder(directory, file) ?? []));
  // Later commands mostly read what earlier ones wrote.
  for (const path of [...paths].slice(0, 8)) {
    admit(path);
    const file = baseName(path).replace(/(\.\w+)\.txt$/, '$1');
    const found = asPartOfInput(await readFindings({ name: file, bytes: await readInputFile(path) }), file);
    const hasCommands = isSourceFile || findings.commands.length > 0;
    const sources = found.sources.map((source) => ({ ...source, path, commands: hasCommands ? [] : source.commands }));
    parts.push({ ...found, sources });
  }
  return findingsOf(...parts);
}

function missingFiles({ commands, prose }: Findings): string[] {
  const named = commands.flatMap(({ inputs }) => inputs).filter((file) => languageOfName(file));
  return [...attachmentsIn(textOf(prose)), ...named];
}

function attachmentsIn(text: string): string[] {
  return [...text.matchAll(attachment)].map((link) => link[1]!);
}

/** The sources that a command compiles along with one that is at hand. */
function linkedFiles({ sources, commands }: Findings, ownFlags: string[]): string[] {
  const isHeld = (file: string) => file === '%s' || sources.some(({ name }) => name === file);
  return [...commands, ...sources.flatMap((source) => source.commands), { inputs: ownFlags.map(baseName) }]
    .flatMap(({ inputs }) => (inputs.some(isHeld) ? inputs : []))
    .filter((file) => !isHeld(file) && isC(languageOfName(file) ?? 'll'));
}

/** When clang crashes, it leaves `a-1b2c3d.c` and `a-1b2c3d.sh` side by side. */
async function crashScriptCommands(name: string, directory: string, admit: (path: string) => void) {
  const path = findInFolder(directory, `${name.replace(/\.[^.]+(\.txt)?$/i, '')}.sh`);
  if (!path) return [];
  admit(path);
  const script = await readInputFile(path, limits.proseBytes)
    .then((bytes) => decodeText(bytes, name))
    .catch(() => '');
  if (!script.startsWith('# Crash reproducer for')) return [];
  const { commands } = readTranscript(numberLines(script), { driverOrigin: 'the driver arguments' });
  return commands.map((command) => ({ ...command, origin: `${command.origin} of the crash script` }));
}

function findInFolder(directory: string, name: string): string | undefined {
  return [name, `${name}.txt`, `${name}.gz`].map((file) => join(directory, file)).find(existsSync);
}

/** Says where the reproducer is, of an input that holds none. */
export function noSource(findings: Findings, name: string): FaultlineError {
  const text = textOf(findings.prose);
  const [attached] = attachmentsIn(text);
  const [wanted] = missingFiles(findings);
  const link = /https?:\/\/(\w+\.)?(godbolt\.org|compiler-explorer\.com|alive2\.llvm\.org)\/[\w/-]*/.exec(text)?.[0];
  const [cause] = findings.problems;
  if (cause) return errorOf('source-unusable', { name, cause });
  if (attached) return errorOf('source-attached', { name, attached });
  if (/\brustc\b/.test(text) && !wanted) return errorOf('source-is-rust', { name });
  if (link) return errorOf('source-only-linked', { name, link });
  return wanted ? errorOf('source-only-named', { name, wanted }) : errorOf('source-not-found', { name });
}
