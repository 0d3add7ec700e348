import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const startsProcesses = {
  group: ['execa', 'child_process', 'node:child_process'],
  message: 'Only server/process starts processes.',
};
const editor = { group: ['vscode', '**/extension/**', '**/webview/**'], message: 'The server knows no editor.' };
const serverInternals = { regex: '/server/(?!protocol/)', message: 'Only server/protocol is shared.' };
const inputOutput = {
  regex: '^node:|/(process|toolchain|compilers|engine|judges)/',
  message: 'This code takes and returns plain data.',
};
const doors = { regex: '\\.\\./(cli|lsp)/', message: 'Nothing depends on the command line or the language server.' };

const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

export default tseslint.config(
  { ignores: ['dist'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      // Indexing typed arrays under noUncheckedIndexedAccess needs it.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  forbid(['server/**'], startsProcesses, editor, doors),
  forbid(['server/process/**'], editor, doors),
  forbid(['server/search/**', 'server/ranking/**', 'server/protocol/**'], startsProcesses, editor, doors, inputOutput),
  forbid(['extension/**'], startsProcesses, serverInternals),
  forbid(['webview/**'], serverInternals, { regex: '^(node:|vscode$)', message: 'The panel runs in a browser.' }),
);
