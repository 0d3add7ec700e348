// Reads the source and flags that a Compiler Explorer link holds.
import { inflateSync } from 'node:zlib';
import lzString from 'lz-string';
import rison from 'rison';
import { diagnostic } from '../base/diagnostics';
import { commandsInLine, type FoundCommand } from './commands';
import { normalizeText } from './decode';
import { findingsOf, textSource, type Findings } from './findings';
import { languageOfName, languageOfText } from './language';
import { limits } from './limits';
import type { Line } from './lines';

// https://godbolt.org/#z:OYLghAF…   https://godbolt.org/#g:!((…)),version:4   https://godbolt.org/clientstate/eyJ…
const link =
  /https?:\/\/(?:\w+\.)?(?:godbolt\.org|compiler-explorer\.com|alive2\.llvm\.org\/ce)\/(?:e?#([^\s#]*,version:4|z:[\w%+/=']+)|clientstate\/([\w%+/=-]+))/g;
/** lz-string cannot be told to stop, and its output may grow with the square of its input. */
const longestPackedState = 20_000;

type Pane = Record<string, unknown>;

/** Reads the links to Compiler Explorer that hold their state in the address. Nothing is fetched. */
export function readExplorerLinks(prose: Line[]): Findings {
  const links = prose.flatMap(({ text, number }) => [...text.matchAll(link)].map((match) => ({ match, number })));
  const parts = links.slice(0, 8).map(({ match: [, hash, clientState], number }) => {
    const origin = `the link on line ${number}`;
    try {
      return { sources: sourcesIn(panesOf(hash ? decodeHash(hash) : decodeClientState(clientState!)), origin) };
    } catch {
      return { problems: [diagnostic('explorer-link-unreadable', { line: number })] };
    }
  });
  return findingsOf(...parts);
}

function decodeHash(hash: string): unknown {
  const parse = (text: string) => rison.decode_object<Pane>(decodeURIComponent(text.replaceAll('+', ' ')));
  const state = parse(hash);
  if (typeof state.z !== 'string') return state;
  if (state.z.length > longestPackedState) throw new RangeError();
  return parse(lzString.decompressFromBase64(state.z));
}

function decodeClientState(encoded: string): unknown {
  const bytes = Buffer.from(decodeURIComponent(encoded), 'base64');
  return JSON.parse(
    (bytes[0] === 0x78 ? inflateSync(bytes, { maxOutputLength: limits.proseBytes }) : bytes).toString(),
  );
}

/** Editors and compilers lie at any depth of a layout. */
function panesOf(state: unknown): Pane[] {
  return state && typeof state === 'object' ? [state as Pane, ...Object.values(state).flatMap(panesOf)] : [];
}

function sourcesIn(panes: Pane[], origin: string): Findings['sources'] {
  const editors = panes.filter(({ source }) => typeof source === 'string' && source.length > 4);
  if (editors.length === 0) throw new RangeError();
  return editors.flatMap((editor) => {
    const text = normalizeText(editor.source as string);
    const said = String(editor.lang ?? editor.language);
    const language = languageOfName(`.${said}`) ?? (/^llvm|undefined/.test(said) ? languageOfText(text) : undefined);
    if (!language || language === 'bc') return [];
    // A layout shortens the key `id` to `j`.
    const compilers = Array.isArray(editor.compilers)
      ? panesOf(editor.compilers)
      : panes.filter(({ source }) => source === (editor.j ?? editor.id));
    const source = textSource(text, language, { origin, place: { file: 'the linked source', line: 1 } });
    return [{ ...source, commands: [...compilers.flatMap(commandOf), ...source.commands] }];
  });
}

// clang_trunk   cclang1910   opt-assertions-trunk   llctrunk   rv64-clang   cg122   gsnapshot
const programs: [RegExp, string][] = [
  [/^rv64-?c?clang/, 'clang --target=riscv64-linux-gnu'],
  [/^rv32-?c?clang/, 'clang --target=riscv32-linux-gnu'],
  [/^armv8.*clang/, 'clang --target=aarch64-linux-gnu'],
  [/^armv7.*clang/, 'clang --target=armv7-linux-gnueabihf'],
  [/^(c|ir)?clang/, 'clang'],
  [/^opt/, 'opt'],
  [/^(mir)?llc/, 'llc'],
  [/^c?g(\d|snapshot|assertions)/, 'gcc'],
];

function commandOf({ compiler, id, options = '' }: Pane): FoundCommand[] {
  const name = compiler ?? id;
  const program = typeof name === 'string' && programs.find(([pattern]) => pattern.test(name))?.[1];
  return program && typeof options === 'string' ? commandsInLine(`${program} <source> ${options}`, 'its options') : [];
}
