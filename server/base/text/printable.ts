// Cleans untrusted text, so that it can neither steer a terminal nor reorder what a reader sees.

/** Control characters but tab and line feed, and those that change the direction of text. */
export const unprintable = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

// eslint-disable-next-line no-control-regex -- A colour or a cursor's move means nothing once it is text.
const controlSequence = /\x1b\[[\d;?]{0,40}[A-Za-z]/g;

/** Call it before the text is quoted: taking a sequence out can join the quotes on either side of it. */
export function printable(text: string): string {
  return text
    .replace(controlSequence, '')
    .replace(/\r\n|\f/g, '\n')
    .replace(unprintable, '\ufffd');
}

/** Plain data with every string and key made printable. */
export function printableData<T>(data: T): T {
  if (typeof data === 'string') return printable(data) as T;
  if (Array.isArray(data)) return data.map(printableData) as T;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [printable(key), printableData(value)])) as T;
}
