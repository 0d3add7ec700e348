// Stores a case in a report, and reads it back.
import { isUtf8 } from 'node:buffer';
import mapValues from 'lodash-es/mapValues';
import { errorOf } from '../../base/diagnostics/errors';
import type { Report, StoredCase, StoredFile } from '../../base/protocol/report';
import type { Reproducer } from '../types';
import { readablePathsIn, type CaseFiles } from './files';
import type { Judging } from './judging';

const largestStoredBytes = 16 << 20;

function toStored(bytes: Buffer): StoredFile {
  if (bytes.length > largestStoredBytes) return { omittedBytes: bytes.length };
  return isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
}

export function fromStored(file: StoredFile, what: string): Buffer {
  if ('text' in file) return Buffer.from(file.text);
  if ('base64' in file) return Buffer.from(file.base64, 'base64');
  throw errorOf('report-omits-file', { what, limit: largestStoredBytes });
}

/** The fields of a report that let any later operation see the failure again. */
export function storeCase(reproducer: Reproducer, args: string[], judging: Judging, files: CaseFiles) {
  const { name, language, content, origin, compiler, directory, headers = {}, otherSources, laterStages } = reproducer;
  const { expectedStdout, stdin, ...words } = judging;
  const hasHeaders = Object.keys(headers).length > 0;
  const readable = readablePathsIn([...args, ...(judging.reference ?? [])], files);
  const stored: StoredCase = {
    source: language === 'bc' || isUtf8(content) ? undefined : toStored(content),
    directory: hasHeaders ? directory : undefined,
    headers: hasHeaders ? mapValues(headers, toStored) : undefined,
    fileName: reproducer.fileName,
    otherSources: otherSources?.map(({ content, ...other }) => ({ ...other, file: toStored(content) })),
    laterStages,
    readable: readable.length > 0 ? readable : undefined,
    ...words,
    expectedStdout: expectedStdout && toStored(expectedStdout),
    stdin: stdin && toStored(stdin),
  };
  return {
    reproducer: { name, language, text: content.toString(language === 'bc' ? 'base64' : 'utf8'), origin },
    command: { compiler, args },
    case: stored,
  };
}

/** As it was measured. Its flags are still the report's word. */
export function storedReproducer({ reproducer, command, case: stored }: Report): Reproducer {
  const { name, language, text, origin } = reproducer;
  const { source, directory, headers, otherSources, laterStages } = stored;
  return {
    name,
    language,
    origin,
    content: source ? fromStored(source, name) : Buffer.from(text, language === 'bc' ? 'base64' : 'utf8'),
    compiler: command.compiler,
    args: command.args,
    fileName: stored.fileName,
    directory: headers && directory,
    headers: headers && mapValues(headers, (file, path) => fromStored(file, path)),
    otherSources: otherSources?.map(({ name, language, file, args }) => ({
      name,
      language,
      content: fromStored(file, name),
      args,
    })),
    laterStages,
    notes: [],
  };
}
