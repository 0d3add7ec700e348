import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const startsProcesses = {
  group: ['execa', 'child_process', 'node:child_process'],
  message: 'Only server/base/process starts processes.',
};
const editor = { group: ['vscode', '**/extension/**', '**/webview/**'], message: 'The server knows no editor.' };
const serverInternals = {
  regex: '/server/(?!base/(protocol|text|diagnostics)(/|$))',
  allowTypeImports: true,
  message: 'Only the protocol, the words and types are shared.',
};
const inputOutput = {
  regex: '^node:|/(process|storage|session|stages)(/|$)',
  message: 'This code takes and returns plain data.',
};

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
  {
    files: ['{server,extension,webview}/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: "BinaryExpression[operator='instanceof'][right.name=/Stage$/]",
          message: 'Ask the stage, and never test its class. Add an optional method to Stage.',
        },
      ],
    },
  },
  forbid(['server/**'], startsProcesses, editor),
  // VS Code loads this test extension as it stands.
  { files: ['test/**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  forbid(['server/base/process/**'], editor),
  forbid(
    ['server/analysis/ranking/**', 'server/base/{protocol,text,diagnostics}/**'],
    startsProcesses,
    editor,
    inputOutput,
  ),
  forbid(['extension/**'], startsProcesses, serverInternals),
  // A model's tools and the repair loop reach the server only through the `ask` that they are given.
  forbid(['extension/features/{chat-tools,suggest-fix}.ts'], startsProcesses, {
    ...serverInternals,
    regex:
      '/server/(?!base/(protocol|text|diagnostics)(/|$)|operations/model-tools$|operations/repair(/certificate)?$)',
  }),
  forbid(['webview/**'], serverInternals, { regex: '^(node:|vscode$)', message: 'The panel runs in a browser.' }),
);
