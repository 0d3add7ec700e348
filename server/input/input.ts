// Tells what kind of input a file is, and hands it to the reader for that kind.
import { stripVTControlCharacters } from 'node:util';
import { errorOf, FaultlineError } from '../base/diagnostics/errors';
import type { Language } from '../base/protocol/report';
import { baseName } from '../base/protocol/tool-names';
import { isAliveOutput } from './alive/output';
import { startsCode } from './code-extent';
import { prompt } from './comments';
import { decode, isBitcode, isCompressed, isTar } from './decode';
import { findingsOf, textSource, type Findings } from './findings';
import { extensionOf, isHeaderName, languageOfName, languageOfText } from './language';
import { limits } from './limits';
import { numberLines } from './lines';
import { readSplitFile } from './split-file';
import { readTranscript } from './transcript';

export interface Input {
  name: string;
  bytes: Buffer;
  /** The name of pasted text only says which editor it came from. */
  pasted?: boolean;
}

// ```llvm   > ```   ~~~c
const codeFence = /^[ >]{0,8}(```|~~~[a-z+]*$)/m;

/** Works out what kind of input this is, and finds the sources and commands in it. */
export async function readFindings(input: Input): Promise<Findings> {
  const { name, bytes } = input;
  if (isBitcode(bytes)) return findingsOf({ sources: [{ name, language: 'bc', content: bytes, commands: [] }] });
  if (isCompressed(bytes) || isTar(bytes)) return readArchive(input);
  const { text, encoding } = decode(bytes, name);
  if (!text.trim()) throw errorOf('input-empty', { name });

  const findings = await readText(isColoured(text) ? stripVTControlCharacters(text) : text, input);
  if (encoding !== 'utf8') {
    for (const file of [...findings.sources, ...findings.headers]) {
      file.content = Buffer.from(file.content.toString(), encoding);
    }
  }
  if (!/\/(#|clientstate\/)\S/.test(text) || findings.prose.length === 0) return findings;
  return findingsOf(findings, (await import('./explorer-links')).readExplorerLinks(findings.prose));
}

async function readArchive({ name, bytes }: Input): Promise<Findings> {
  const members = (await import('./archive')).unpack(name, bytes);
  const parts: Partial<Findings>[] = [];
  for (const { path, content } of members) {
    const file = baseName(path);
    if (isHeaderName(file)) parts.push({ headers: [{ name: path, content }] });
    else if (members.length === 1 || languageOfName(file) || /^(sh|md|log|out|)$/.test(extensionOf(file))) {
      try {
        parts.push(asPartOfInput(await readFindings({ name: file, bytes: content }), path));
      } catch (error) {
        if (!(error instanceof FaultlineError) || members.length === 1) throw error;
        if (languageOfName(file)) parts.push({ problems: [error.diagnostic] });
      }
    }
  }
  return findingsOf(...parts);
}

/** Makes origins and places say which file they are in. */
export function asPartOfInput(findings: Findings, file: string): Findings {
  const within = (origin: string | undefined) => (origin ? `${origin} of ${file}` : file);
  for (const source of findings.sources) {
    source.origin = within(source.origin);
    source.place = { line: 1, file, ...source.place };
  }
  for (const command of findings.commands) command.origin = within(command.origin);
  return findings;
}

async function readText(text: string, { name, pasted }: Input): Promise<Findings> {
  const named = languageOfName(name, text);
  if (named && !pasted && !isReport(text, named)) {
    const language = named === 'bc' ? textInBitcodeFile(text, name) : named;
    return readSplitFile(text) ?? findingsOf({ sources: [textSource(text, language, { name })] });
  }
  // ```json … ```
  const unfenced = /^\s*```(?:jsonl?)?\n(\{[^]*)```$/.exec(text.trimEnd())?.[1] ?? text;
  if (/^jsonl?$/.test(extensionOf(name)) || /^\s*\{\s*"/.test(unfenced)) {
    const read = (await import('./json')).readJson(unfenced, name);
    return typeof read === 'string' ? readLooseText(read, name) : read;
  }
  return readLooseText(text, name);
}

/** A whole issue, a session or Alive2's output, saved under the name of the source in it. */
function isReport(text: string, named: Language): boolean {
  if (text.length > limits.proseBytes) return false;
  const first = text.trimStart().split('\n', 1)[0]!;
  if (!startsCode(first, named) && (codeFence.test(text) || prompt.test(first))) return true;
  return named === 'll' && isAliveOutput(numberLines(text));
}

/** Saved from a terminal. An escape within quotes is the program's own data. */
function isColoured(text: string): boolean {
  return text.includes('\x1b[') && text.split('\n').some((line) => line.split(/["']/, 1)[0]!.includes('\x1b['));
}

/** Text whose name does not say what it is: an issue, a session, or a bare source. */
async function readLooseText(text: string, name: string): Promise<Findings> {
  const guessed = languageOfText(text);
  const named = languageOfName(name, text);
  const isMarkdown = /^(md|markdown)$/.test(extensionOf(name)) || codeFence.test(text);
  const language = named && named !== 'bc' && (guessed === 'll') === (named === 'll') ? named : guessed;
  const whole = () => findingsOf({ sources: [textSource(text, language!, { name })] });
  if (text.length > limits.proseBytes) {
    if (language && !isMarkdown) return whole();
    throw errorOf('text-too-large', { name, limit: limits.proseBytes });
  }
  const split = !isMarkdown && readSplitFile(text);
  if (split) return split;
  const findings = isMarkdown ? (await import('./markdown')).readMarkdown(text) : readTranscript(numberLines(text));
  const [only, second] = findings.sources;
  const isBare = only ? !second && only.content.toString().trim() === text.trim() : language === named && !guessed;
  return language && isBare && findings.commands.length === 0 ? whole() : findings;
}

/** `opt -S -o a.bc` leaves text in a file named as bitcode. */
function textInBitcodeFile(text: string, name: string): 'll' {
  if (languageOfText(text) === 'll') return 'll';
  throw errorOf('input-not-bitcode', { name });
}
