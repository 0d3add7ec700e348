// Replaces objects inside static libraries. Build systems find `ar` in too many ways for its commands to be recorded.

const magic = '!<arch>\n';
const [headBytes, sizeAt, sizeBytes] = [60, 48, 10];

export interface Member {
  head: Buffer;
  content: Buffer;
}

/** Without the index of symbols, which `ar s` writes again. Undefined for a thin archive, which only names its objects. */
export function membersOf(archive: Buffer): Member[] | undefined {
  if (archive.toString('latin1', 0, magic.length) !== magic) return undefined;
  const members: Member[] = [];
  for (let at = magic.length; at + headBytes <= archive.length; at += at % 2) {
    const head = archive.subarray(at, (at += headBytes));
    const content = archive.subarray(at, (at += Number(head.toString('latin1', sizeAt, sizeAt + sizeBytes))));
    if (!/^\/(SYM64\/)? /.test(head.toString('latin1'))) members.push({ head, content });
  }
  return members;
}

export function archiveOf(members: readonly Member[]): Buffer {
  const parts = members.flatMap(({ head, content }) => {
    const resized = Buffer.from(head);
    resized.write(String(content.length).padEnd(sizeBytes), sizeAt, 'latin1');
    return [resized, content, Buffer.from('\n'.repeat(content.length % 2))];
  });
  return Buffer.concat([Buffer.from(magic), ...parts]);
}
