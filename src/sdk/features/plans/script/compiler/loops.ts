import type { DoWhileStatement, ForInStatement, ForOfStatement, ForStatement, WhileStatement } from 'acorn';
import { keysOf } from '../built-ins/members.js';
import { weightOf } from '../runtime/analysis.js';
import { Frame, Loop } from '../runtime/frames.js';
import { Pause, runSteps, type Steps, tick } from '../runtime/pause.js';
import { endlessLoopCheck, spend, state } from '../runtime/state.js';
import { itemsOf, ScriptObject } from '../runtime/values.js';
import { type Code, type Compilers, Layout, Scope } from '../runtime/variables.js';
import { lineOf, type Node } from '../syntax-tree.js';
import { compileBinder } from './assignments.js';
import { compile, compileInspected, Jump, pipe } from './compile.js';

export const loopCompilers: Compilers = {
  ForStatement: compileLoop,
  WhileStatement: compileLoop,
  DoWhileStatement: compileLoop,
  ForOfStatement: compileForEach,
  ForInStatement: compileForEach,
};

const endsLoop = (end: unknown, labels: string[]): end is Jump =>
  end instanceof Jump && !(end.kind === 'continue' && (!end.label || labels.includes(end.label)));

/** The jump to pass on to the statements around a loop. A plain `break` ends here. */
const remainingJump = (jump: Jump): Jump | undefined =>
  jump.kind === 'break' && !jump.label ? undefined : jump;

function compileLoop(
  node: ForStatement | WhileStatement | DoWhileStatement,
  outer: Layout,
  labels: string[],
): Code {
  const { init, update } = node.type === 'ForStatement' ? node : { init: undefined, update: undefined };
  const layout = new Layout(outer).declareLexical([init]);
  const begin = compile(init, layout);
  const test = node.test && compileInspected(node.test, layout);
  const advance = update && compile(update, layout);
  const body = compile(node.body, layout);
  const weight = 8 + weightOf(node.test, update, node.body);
  const line = lineOf(node);
  function* steps(around: Scope): Steps {
    spend(20);
    const frame = new Frame(around.frame, node.start);
    const loop = new Loop();
    let scope = new Scope(layout, around, around.frame);
    yield begin(scope);
    const checkWork = endlessLoopCheck();
    for (; ; loop.index++) {
      state.line = line;
      checkWork();
      const pause = tick(weight);
      if (pause) yield pause;
      // Each iteration has its own copy of the loop's variables, for the closures that it makes.
      scope = new Scope(
        layout,
        around,
        new Frame(frame, loop.index, loop),
        init ? scope.values.slice() : scope.values,
      );
      let step = loop.index > 0 && advance?.(scope);
      if (step instanceof Pause) yield step;
      step = !test || (loop.index === 0 && node.type === 'DoWhileStatement') || test(scope);
      if (!(step instanceof Pause ? yield step : step)) return undefined;
      step = body(scope);
      if (step instanceof Pause) step = yield step;
      if (endsLoop(step, labels)) return remainingJump(step);
    }
  }
  return (scope) => runSteps(steps(scope));
}

function compileForEach(node: ForOfStatement | ForInStatement, outer: Layout, labels: string[]): Code {
  const { left } = node;
  const isDeclared = left.type === 'VariableDeclaration';
  const layout = new Layout(outer).declareLexical([left]);
  const subject = compileInspected(node.right, outer);
  const bind = compileBinder(isDeclared ? (left.declarations[0]?.id as Node) : left, layout, isDeclared);
  const body = compile(node.body, layout);
  const runBody = (_: unknown, scope: Scope) => body(scope);
  const weight = 8 + weightOf(left, node.body);
  const line = lineOf(node);
  const isForIn = node.type === 'ForInStatement';
  function* steps(around: Scope): Steps {
    spend(30);
    const source = yield subject(around);
    state.line = line;
    const items = isForIn ? keysOf(source) : itemsOf(source);
    const frame = new Frame(around.frame, node.start);
    const loop = new Loop();
    const iterate = (item: unknown, index: number) => {
      const scope = new Scope(layout, around, new Frame(frame, index, loop));
      return pipe(bind(item, scope), runBody, scope, undefined);
    };
    const { loops } = state;
    const running = loops.length;
    if (!isForIn)
      loops.push({ loop, node, scope: around, items, run: (index) => iterate(items[index], index) });
    try {
      // A Map or Set may grow while it is looped over.
      for (const item of !isForIn && (source instanceof Map || source instanceof Set) ? source : items) {
        state.line = line;
        const pause = tick(weight);
        if (pause) yield pause;
        if (isForIn && source instanceof ScriptObject && !((item as string) in source)) continue;
        let end = iterate(item, loop.index);
        if (end instanceof Pause) end = yield end;
        if (endsLoop(end, labels)) return remainingJump(end);
        loop.index++;
      }
      return undefined;
    } finally {
      loop.index = Infinity;
      loops.length = running;
    }
  }
  return (scope) => runSteps(steps(scope));
}
