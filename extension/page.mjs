// Joins the README and the documents that it links to into one page for the editor.
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';

const fence = /(^```[^]*?^```$)/m;
const picture = /^!\[.*\n/gm;
const link = /\[([^\]]+)\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g;

const slug = (text) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
const pageName = (path) => (path === 'docs/README.md' ? 'manual' : posix.basename(path, '.md').toLowerCase());
const anchor = (path, heading) => [pageName(path), heading].filter(Boolean).join('--');

/**
 * The extension's page, where there is no web address to point at. VS Code drops every picture and link that has
 * none, except a link within the page. So the pages that the README leads to follow it, and its picture becomes text.
 */
export async function selfContainedPage() {
  const [, story] = (await readFile('docs/reference/explanation.md', 'utf8')).split(fence);
  const inWords = `A miscompilation explained. **Faultline: Open Manual** leads to pictures of one in the editor.\n\n${story}\n`;
  const paths = new Set(['README.md']);
  const pages = [];
  for (const path of paths) {
    const convert = (prose) =>
      prose
        .replace(picture, () => (path === 'README.md' ? inWords : ''))
        .replace(/^(#+) (.*)/gm, (_, marks, title) => {
          const id = anchor(path, marks === '#' ? '' : slug(title));
          return `${marks} <a id="${id}"></a>${title}`;
        })
        .replace(link, (_, text, file, heading) => {
          const target = file ? posix.join(posix.dirname(path), file) : path;
          if (!target.endsWith('.md')) return text;
          paths.add(target);
          return `[${text}](#${anchor(target, heading)})`;
        });
    const parts = (await readFile(path, 'utf8')).split(fence);
    pages.push(parts.map((part, index) => (index % 2 ? part : convert(part))).join(''));
  }
  return pages.join('\n');
}
