// `npm run package`: makes faultline.vsix.
import { readFile, writeFile } from 'node:fs/promises';
import { createVSIX } from '@vscode/vsce';
import { selfContainedPage } from './page.mjs';

// Given a `repository`, vsce points the README's picture and links at it.
const { repository } = JSON.parse(await readFile('package.json', 'utf8'));
if (!repository) await writeFile('dist/README.md', await selfContainedPage());

await createVSIX({
  packagePath: 'faultline.vsix',
  dependencies: false,
  allowMissingRepository: true,
  readmePath: repository ? 'README.md' : 'dist/README.md',
});
