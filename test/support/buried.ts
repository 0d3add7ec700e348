import { Random } from '../../server/base/random';

const operations = ['add', 'sub', 'mul', 'xor', 'and', 'or'];

function arithmetic(name: string, random: Random): string {
  const steps = Array.from({ length: 8 }, (_, at) => {
    const other = random.pick(['%b', `%v${at >> 1}`, String(2 + Math.floor(90 * random.next()))]);
    return `  %v${at + 1} = ${random.pick(operations)} i32 %v${at}, ${other}\n`;
  });
  return `define i32 @${name}(i32 %v0, i32 %b) {
${steps.join('')}  %less = icmp slt i32 %v8, %b
  %result = select i1 %less, i32 %v8, i32 %v4
  ret i32 %result
}`;
}

const loop = (name: string, random: Random) => `define i32 @${name}(ptr %items, i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %more, %loop ]
  %place = getelementptr inbounds i32, ptr %items, i64 %index
  %item = load i32, ptr %place
  %more = ${random.pick(operations)} i32 %sum, %item
  %next = add nuw i64 %index, 1
  %again = icmp ult i64 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}`;

const branch = (name: string, random: Random) => `define void @${name}(ptr %place, i32 %limit) {
  %old = load i32, ptr %place
  %isOver = icmp ugt i32 %old, %limit
  br i1 %isOver, label %over, label %done
over:
  %new = ${random.pick(operations)} i32 %old, ${3 + Math.floor(50 * random.next())}
  store i32 %new, ptr %place
  br label %done
done:
  ret void
}`;

/** The IR with so many harmless functions around its own, half of them before. */
export function buried(ir: string, count: number): string {
  const random = new Random(1);
  const others = Array.from({ length: count }, (_, at) => [arithmetic, loop, branch][at % 3](`harmless${at}`, random));
  const [before, after] = [others.slice(0, count / 2), others.slice(count / 2)].map((it) => `${it.join('\n\n')}\n\n`);
  return `${ir.replace(/^(?=define )/m, () => before)}\n${after}`;
}
