import type * as Acorn from 'acorn';
import { keysOf } from '../built-ins/members.js';
import { weightOf } from '../runtime/analysis.js';
import { type Code, type Compilers, Frame, Layout, Loop, Scope } from '../runtime/frames.js';
import { after, Pause, type Steps, stepwise, tick } from '../runtime/pause.js';
import { bounds, endlessLoopCheck, limitError, spend, state } from '../runtime/state.js';
import { attempt, Callable, itemsOf, ScriptObject, Thrown } from '../runtime/values.js';
import { type FunctionNode, lineOf, type Node } from '../syntax-tree.js';
import { assignmentCompilers, compileBinder, compileBinding } from './assignments.js';
import { chain, compile, compileInspected, constant, inTurn, Jump, nothing, pipe } from './compile.js';
import { compileIf, expressionCompilers } from './expressions.js';
import { callCompilers } from './function-calls.js';

const compilers: Compilers = {
  ...expressionCompilers,
  ...assignmentCompilers,
  ...callCompilers,
  ExpressionStatement: ({ expression }, layout) => compile(expression, layout),
  VariableDeclaration: compileDeclaration,
  // The block around it has already made the function. See `compileHoisted`.
  FunctionDeclaration: () => nothing,
  FunctionExpression: compileFunction,
  ArrowFunctionExpression: compileFunction,
  EmptyStatement: () => nothing,
  BlockStatement: compileBlock,
  IfStatement: compileIf,
  ReturnStatement: ({ argument }, layout) =>
    chain(compile(argument, layout), (value) => new Jump('return', undefined, value)),
  BreakStatement: ({ label }) => constant(new Jump('break', label?.name)),
  ContinueStatement: ({ label }) => constant(new Jump('continue', label?.name)),
  ThrowStatement: (node, layout) =>
    chain(compileInspected(node.argument, layout), (value) => {
      state.line = lineOf(node);
      throw new Thrown(value);
    }),
  LabeledStatement: ({ label: { name }, body }, layout, labels) =>
    chain(compile(body, layout, [...labels, name]), (end) =>
      end instanceof Jump && end.label === name ? undefined : end,
    ),
  TryStatement: compileTry,
  SwitchStatement: compileSwitch,
  ForStatement: compileLoop,
  WhileStatement: compileLoop,
  DoWhileStatement: compileLoop,
  ForOfStatement: compileForEach,
  ForInStatement: compileForEach,
};

function compileBlock({ body }: Acorn.BlockStatement, outer: Layout): Code {
  const layout = new Layout(outer).declareLexical(body);
  // A block that declares nothing needs no scope.
  if (!layout.slots.size) return compileBody(body, outer);
  const code = compileBody(body, layout);
  return (scope) => code(new Scope(layout, scope, scope.frame));
}

/** Gives the last value that it declares. */
function compileDeclaration(node: Acorn.VariableDeclaration, layout: Layout): Code {
  const parts = node.declarations
    .filter(({ init }) => init || node.kind !== 'var')
    .map(({ id, init }) => compileBinding(id, compile(init, layout), layout, true));
  const lines = parts.map(() => lineOf(node));
  return parts.length === 1 ? (parts[0] as Code) : sequence(parts, lines);
}

/** Runs statements in order. Gives a jump, or else the last statement's value. */
function sequence(codes: Code[], lines: number[]): (scope: Scope, from?: number) => unknown {
  const later = (pause: Pause, scope: Scope, next: number) =>
    pause.add((end) => (end instanceof Jump ? end : run(scope, next)));
  function run(scope: Scope, from = 0): unknown {
    let end: unknown;
    for (let index = from; index < codes.length; index++) {
      state.line = lines[index] as number;
      end = (codes[index] as Code)(scope);
      if (end instanceof Pause) return index + 1 < codes.length ? later(end, scope, index + 1) : end;
      if (end instanceof Jump) break;
    }
    return end;
  }
  return run;
}

function compileHoisted(nodes: readonly Node[], layout: Layout): Code[] {
  return nodes.flatMap((node) =>
    node.type === 'FunctionDeclaration' && node.id
      ? compileBinding(node.id, compileFunction(node, layout), layout, true)
      : [],
  );
}

const isInert = (node: Node): boolean =>
  node.type === 'FunctionDeclaration' || node.type === 'EmptyStatement';

function compileBody(nodes: readonly Node[], layout: Layout): Code {
  const hoisted = compileHoisted(nodes, layout);
  const rest = nodes.filter((node) => !isInert(node));
  return sequence(
    [...hoisted, ...rest.map((node) => compile(node, layout))],
    [...hoisted.map(() => 1), ...rest.map(lineOf)],
  );
}

function compileTry({ block, handler, finalizer }: Acorn.TryStatement, layout: Layout): Code {
  const body = compile(block, layout);
  const inner = new Layout(layout).declare(handler?.param, 'let');
  const bind = handler?.param ? compileBinder(handler.param, inner, true) : undefined;
  const recover = handler && compile(handler.body, inner);
  const cleanUp = compile(finalizer, layout);
  return stepwise(function* (scope): Steps {
    spend(15);
    let end = yield* attempt(() => body(scope));
    if (end instanceof Thrown && recover) {
      const { value } = end;
      const handling = new Scope(inner, scope, scope.frame);
      end = yield* attempt(() => after(bind?.(value, handling), () => recover(handling)));
    }
    const last = yield cleanUp(scope);
    if (last instanceof Jump) return last;
    if (end instanceof Thrown) throw end;
    return end;
  });
}

function compileSwitch({ discriminant, cases }: Acorn.SwitchStatement, layout: Layout): Code {
  const nodes = cases.flatMap((part) => part.consequent);
  const inner = new Layout(layout).declareLexical(nodes);
  const subject = compileInspected(discriminant, layout);
  const hoisted = compileHoisted(nodes, inner);
  const codes = nodes.map((node) => compile(node, inner));
  const body = sequence(codes, nodes.map(lineOf));
  let count = 0;
  const branches = cases.map(({ test, consequent }) => {
    count += consequent.length;
    return { test: test && compileInspected(test, inner), start: count - consequent.length };
  });
  return stepwise(function* (outer): Steps {
    spend(15);
    const value = yield subject(outer);
    const scope = new Scope(inner, outer, outer.frame);
    for (const code of hoisted) code(scope);
    let chosen = branches.find(({ test }) => !test);
    for (const branch of branches) {
      if (!branch.test || (yield branch.test(scope)) !== value) continue;
      chosen = branch;
      break;
    }
    return withoutBreak(chosen && (yield body(scope, chosen.start)));
  });
}

const endsLoop = (end: unknown, labels: string[]): boolean =>
  end instanceof Jump && !(end.kind === 'continue' && (!end.label || labels.includes(end.label)));

/** What a loop or a `switch` passes on to the statements around it. A plain `break` ends here. */
const withoutBreak = (end: unknown): unknown =>
  end instanceof Jump && end.kind === 'break' && !end.label ? undefined : end;

type LoopNode = Acorn.ForStatement | Acorn.WhileStatement | Acorn.DoWhileStatement;

function compileLoop(node: LoopNode, outer: Layout, labels: string[]): Code {
  const { init, update } = node.type === 'ForStatement' ? node : { init: undefined, update: undefined };
  const layout = new Layout(outer).declareLexical([init]);
  const begin = compile(init, layout);
  const test = node.test && compileInspected(node.test, layout);
  const advance = update && compile(update, layout);
  const body = compile(node.body, layout);
  const weight = 8 + weightOf(node.test, update, node.body);
  const line = lineOf(node);
  return stepwise(function* (around): Steps {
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
      const values = init ? scope.values.slice() : scope.values;
      scope = new Scope(layout, around, new Frame(frame, loop.index, loop), values);
      let step = loop.index > 0 && advance?.(scope);
      if (step instanceof Pause) yield step;
      step = !test || (loop.index === 0 && node.type === 'DoWhileStatement') || test(scope);
      if (!(step instanceof Pause ? yield step : step)) return undefined;
      step = body(scope);
      if (step instanceof Pause) step = yield step;
      if (endsLoop(step, labels)) return withoutBreak(step);
    }
  });
}

function compileForEach(
  node: Acorn.ForOfStatement | Acorn.ForInStatement,
  outer: Layout,
  labels: string[],
): Code {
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
  return stepwise(function* (around): Steps {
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
        if (endsLoop(end, labels)) return withoutBreak(end);
        loop.index++;
      }
      return undefined;
    } finally {
      loop.index = Infinity;
      loops.length = running;
    }
  });
}

const returned = (end: unknown): unknown => (end instanceof Jump ? end.value : undefined);

/** Gives code that makes the function. */
function compileFunction(node: FunctionNode, outer: Layout): Code {
  const { params, body: block } = node;
  const ownName = node.type === 'FunctionExpression' && node.id;
  const closure = ownName ? new Layout(outer).declare(ownName, 'const') : outer;
  const layout = new Layout(closure);
  for (const parameter of params) layout.declare(parameter, 'var');
  if (block.type === 'BlockStatement') layout.declareBody(block);
  const body =
    block.type === 'BlockStatement'
      ? chain(compileBody(block.body, layout), returned)
      : compile(block, layout);
  const isSimple = params.every(
    (parameter, index) => parameter.type === 'Identifier' && layout.slots.get(parameter.name) === index,
  );
  const bindAll = inTurn(
    params.map((parameter, index) => {
      const isRest = parameter.type === 'RestElement';
      const bind = compileBinder(isRest ? parameter.argument : parameter, layout, true);
      return (scope: Scope, args: unknown[]) => bind(isRest ? args.slice(index) : args[index], scope);
    }),
  );
  const weight = 6 + weightOf(block, ...(isSimple ? [] : params));
  const runBody = (_: unknown, scope: Scope) => body(scope);
  const start = (_: unknown, scope: Scope, args: unknown[]) => {
    if (!isSimple) return pipe(bindAll(scope, args), runBody, scope, undefined);
    for (let index = 0; index < params.length; index++) scope.values[index] = args[index];
    return body(scope);
  };
  return (scope) => {
    spend(10);
    const home = ownName ? new Scope(closure, scope, scope.frame) : scope;
    const callable = new Callable(
      (args, frame) => {
        if (++frame.depth > bounds.callDepth)
          throw limitError(
            `Functions may call each other at most ${bounds.callDepth} deep. Check that the recursion ends, or use a loop.`,
          );
        // The native stack is emptied every so often, so the script's depth does not depend on its size.
        const pause = tick(weight) ?? (frame.depth % 8 === 0 ? unwind() : undefined);
        return pipe(pause, start, new Scope(layout, home, frame), args);
      },
      { node, scope: home },
    );
    if (ownName) home.values[0] = callable;
    return callable;
  };
}

function unwind(): Pause {
  spend(50);
  return new Pause('unwind');
}

/** Runs the script. Gives a `return`, or else the value of its last statement if that has one. */
export function runProgram(program: Acorn.Program): unknown {
  const layout = new Layout(undefined, compilers).declareBody(program);
  const body = compileBody(program.body, layout);
  const last = program.body.findLast((node) => !isInert(node))?.type;
  const hasValue = last === 'ExpressionStatement' || last === 'VariableDeclaration';
  const run = chain(body, (end) => (end instanceof Jump || hasValue ? end : undefined));
  return run(new Scope(layout, undefined, new Frame(undefined, 0)));
}
