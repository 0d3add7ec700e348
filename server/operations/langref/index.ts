// Looks up opcodes, flags, attributes and intrinsics in a toolchain's LangRef.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import type { Host, LangrefRequest, LangrefSection } from '../../base/protocol/operations';
import { lookUp } from '../toolchains/resolve';
import { fromMyst, toMarkdown } from './markdown';
import { readMarkdownSections, readSections, type Section } from './sections';

/** The sections of the toolchain's own LangRef. A word that it does not define gives none. */
export async function langref(request: LangrefRequest, host: Host): Promise<LangrefSection[]> {
  const { id, sourceRoot } = await lookUp({ id: request.toolchain, family: 'llvm' }, host);
  const path = sourceRoot && ['md', 'rst'].map((it) => join(sourceRoot, `llvm/docs/LangRef.${it}`)).find(existsSync);
  if (!path) throw errorOf('langref-missing', { id }).offering('prepare');
  const [read, convert] = path.endsWith('.md') ? [readMarkdownSections, fromMyst] : [readSections, toMarkdown];
  const sections = read(await readFile(path, 'utf8'));
  return request.words.flatMap((word) =>
    sectionsFor(word, sections, request.instruction).map(({ title, line, body }) => {
      return { word, title, markdown: convert(body), path, line };
    }),
  );
}

export function sectionsFor(word: string, sections: Section[], instruction?: string): Section[] {
  const named = (name: string) => sections.filter(({ names }) => names.includes(name));
  const name = word.replace(/^@|\(.*|\.\*$/g, '');
  // An intrinsic's name ends in the types that it is overloaded on.
  for (let stem = name; stem.startsWith('llvm.'); stem = stem.slice(0, stem.lastIndexOf('.'))) {
    if (named(stem).length) return named(stem).slice(0, 1);
  }
  const defined = [name, `llvm.${name}`, `!${name}`].map(named).find((found) => found.length);
  if (defined) return defined;

  // Flags and predicates are told in the sections of the instructions that take them.
  const opcode = instruction && /^\s*(?:\S+ = )?(?:(?:must|no)?tail )?(\w+)/.exec(instruction)?.[1];
  const owners = opcode ? named(opcode) : sections.filter(({ title }) => title.endsWith(' Instruction'));
  return owners.flatMap((section) => {
    const paragraphs = section.body.join('\n').split(/\n\s*\n/);
    const telling = paragraphs.filter((paragraph) => paragraph.includes(`\`${name}\``));
    const body = telling.join('\n\n').split('\n');
    return telling.length ? [{ ...section, title: `${name}, in the ${section.title}`, body }] : [];
  });
}
