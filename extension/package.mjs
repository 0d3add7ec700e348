// `npm run package`: makes faultline.vsix.
import { readFile, writeFile } from 'node:fs/promises';
import { createVSIX } from '@vscode/vsce';

const { repository } = JSON.parse(await readFile('package.json', 'utf8'));

// An extension's page shows only pictures and links that have a web address. Given a `repository`, vsce points the
// README's at it. Without one, the page is the README without them, and sends the reader to the manual in the package.
const page = (await readFile('README.md', 'utf8'))
  .replace(/^!\[.*\n/m, 'Run **Faultline: Open Manual** for pictures, and for the pages that are named below.\n')
  .replace(/^!\[.*\n/gm, '')
  .replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, '$1');
await writeFile('dist/README.md', page);

await createVSIX({
  packagePath: 'faultline.vsix',
  dependencies: false,
  allowMissingRepository: true,
  readmePath: repository ? 'README.md' : 'dist/README.md',
});
