import { expect, test } from 'vitest';
import { fixOfEntry } from '../bench/apr-entry';
import { temporaryFolder } from '../support/cli';

test("a fix's lines are placed in another release, whose context differs", () => {
  const root = temporaryFolder({ 'a.cpp': 'zero\nolder\ntwo\nwrong\nfour\nfive\nsix\n' });
  const hunks = '@@ -90,5 +90,5 @@\n newer\n two\n-wrong\n+right\n four\n five\n@@ -99,1 +99,1 @@\n-absent\n+new\n';
  const entry = { patch: `diff --git a/a.cpp b/a.cpp\n--- a/a.cpp\n+++ b/a.cpp\n${hunks}`, hints: {} };
  expect(fixOfEntry(entry, root)).toEqual({ files: ['a.cpp'], functions: {}, lines: { 'a.cpp': [4] } });
});
