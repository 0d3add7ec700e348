import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { messages } from '../../server/base/diagnostics/messages';

test('each code has one message', () => {
  const codes = messages.flatMap((area) => Object.values(area).flatMap((group) => Object.keys(group)));
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([]);
});

test('each source file starts by saying what it is for', () => {
  const files = ['server', 'extension', 'webview'].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const sources = files.filter((path) => /\.(ts|mjs|c|cpp|h)$/.test(path));
  expect(sources.filter((path) => !/^(#!.*\n)?\/\/ \S/.test(readFileSync(path, 'utf8')))).toEqual([]);
});
