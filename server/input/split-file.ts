// Reads a lit test that uses split-file.
import { baseName } from '../base/protocol/tool-names';
import { commandsInSource } from './comments';
import { findingsOf, textSource, type Findings } from './findings';
import { isHeaderName, languageOfName, languageOfText } from './language';
import { limits } from './limits';

// ;--- a.ll   //--- inc/a.h   #--- a.mir
const marker = /^(?:[;#]|\/\/)--- +(\S*\w) *\n/gm;

/** The parts of a test that lit would cut up with `split-file`. Undefined for any other text. */
export function readSplitFile(text: string, firstLine = 1): Findings | undefined {
  if (!/^.{0,8}RUN:.{0,200}\bsplit-file\b/m.test(text)) return undefined;
  const [preamble = '', ...rest] = text.split(marker, 2 * limits.archiveMembers + 1);
  if (rest.length === 0) return undefined;
  const parts: Partial<Findings>[] = [];
  let line = firstLine + preamble.split('\n').length;
  for (let index = 0; index < rest.length; index += 2) {
    const [name, body] = [rest[index]!, rest[index + 1]!];
    const language = languageOfName(name, body) ?? (name.includes('.') ? undefined : languageOfText(body));
    if (isHeaderName(name)) {
      parts.push({ headers: [{ name, content: Buffer.from(body) }] });
    } else if (language && language !== 'bc') {
      const source = textSource(body, language, { name: baseName(name), origin: `the part ${name}`, place: { line } });
      parts.push({ sources: [{ ...source, commands: [] }] });
    }
    line += body.split('\n').length;
  }
  // RUN lines may stand in any part, behind the comment mark of any language.
  const commands = commandsInSource(text.replace(/^\/\//gm, ';'), 'mir', firstLine);
  return findingsOf(...parts, { commands });
}
