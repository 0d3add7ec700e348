// Parses attributes, linkage and calling conventions.
import type { Attributes } from '../model';
import type { Cursor } from './cursor';

const takesNextToken = /^(align|cc|section|partition|gc|code_model)$/;

/** Any word is taken for an attribute, so those of later releases are read too. The caller says where they end. */
export function readAttributes(cursor: Cursor, ends?: (token: string) => boolean): Attributes {
  const attributes: Attributes = new Map();
  while (/^([a-z"]|#\d)/.test(cursor.token) && !ends?.(cursor.token)) {
    const name = cursor.take();
    if (name[0] === '#') {
      for (const [key, value] of cursor.definitions.attributeGroup(name)) attributes.set(key, value);
    } else if (cursor.at('(')) attributes.set(name, cursor.skip());
    else if (cursor.accept('=') || takesNextToken.test(name)) attributes.set(unquoted(name), unquoted(cursor.take()));
    else attributes.set(unquoted(name), '');
  }
  return attributes;
}

export const unquoted = (token: string) => (token[0] === '"' ? token.slice(1, -1) : token);

/** Removes and returns the attributes whose names match. */
export function extract(attributes: Attributes, names: RegExp): string[] {
  const found = [...attributes].filter(([name]) => names.test(name));
  for (const [name] of found) attributes.delete(name);
  return found.map(([name, value]) => name + value);
}

export function extractConvention(attributes: Attributes): string {
  return extract(attributes, /cc$|^cc\d+$|^(amdgpu|spir|ptx)_|_vector_pcs$/)[0] ?? 'ccc';
}

const linkages =
  /^(private|internal|available_externally|linkonce(_odr)?|weak(_odr)?|common|appending|extern_weak|external)$/;

export const extractLinkage = (attributes: Attributes) => extract(attributes, linkages)[0] ?? 'external';
