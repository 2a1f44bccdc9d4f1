import type { BlockStatement, Program, SwitchStatement, TryStatement, VariableDeclaration } from 'acorn';
import { weightOf } from '../runtime/analysis.js';
import { Frame } from '../runtime/frames.js';
import { Pause, runSteps, type Steps, tick } from '../runtime/pause.js';
import { bounds, limitError, spend, state } from '../runtime/state.js';
import { Callable, catchable, Thrown } from '../runtime/values.js';
import { type Code, type Compilers, Layout, Scope } from '../runtime/variables.js';
import { type FunctionNode, lineOf, type Node } from '../syntax-tree.js';
import { assignmentCompilers, compileBinder } from './assignments.js';
import { chain, compile, compileInspected, constant, inTurn, Jump, nothing, pipe } from './compile.js';
import { compileIf, expressionCompilers } from './expressions.js';
import { callCompilers } from './function-calls.js';
import { loopCompilers } from './loops.js';

const statementCompilers: Compilers = {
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
};

const compilers: Compilers = {
  ...expressionCompilers,
  ...assignmentCompilers,
  ...callCompilers,
  ...statementCompilers,
  ...loopCompilers,
};

function compileBlock({ body }: BlockStatement, outer: Layout): Code {
  const layout = new Layout(outer).declareLexical(body);
  // A block that declares nothing needs no scope.
  if (!layout.slots.size) return compileBody(body, outer);
  const code = compileBody(body, layout);
  return (scope) => code(new Scope(layout, scope, scope.frame));
}

/** Gives the last value that it declares. */
function compileDeclaration(node: VariableDeclaration, layout: Layout): Code {
  const parts = node.declarations
    .filter(({ init }) => init || node.kind !== 'var')
    .map(({ id, init }) => {
      const bind = compileBinder(id, layout, true);
      const declare = (value: unknown, scope: Scope) =>
        pipe(bind(value, scope), () => value, scope, undefined);
      return chain(compile(init, layout), id.type === 'Identifier' ? bind : declare);
    });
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
      ? chain(compileFunction(node, layout), compileBinder(node.id, layout, true))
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

function compileTry({ block, handler, finalizer }: TryStatement, layout: Layout): Code {
  const body = compile(block, layout);
  const inner = new Layout(layout).declarePattern(handler?.param, 'let');
  const bind = handler?.param ? compileBinder(handler.param, inner, true) : undefined;
  const recover = handler && compile(handler.body, inner);
  const cleanUp = compile(finalizer, layout);
  function* steps(scope: Scope): Steps {
    spend(15);
    let end: unknown;
    try {
      end = yield body(scope);
    } catch (error) {
      end = catchable(error);
    }
    try {
      if (end instanceof Thrown && recover) {
        const handling = new Scope(inner, scope, scope.frame);
        yield bind?.(end.value, handling);
        end = yield recover(handling);
      }
    } catch (error) {
      end = catchable(error);
    }
    const last = yield cleanUp(scope);
    if (last instanceof Jump) return last;
    if (end instanceof Thrown) throw end;
    return end;
  }
  return (scope) => runSteps(steps(scope));
}

function compileSwitch({ discriminant, cases }: SwitchStatement, layout: Layout): Code {
  const nodes = cases.flatMap((part) => part.consequent);
  const inner = new Layout(layout).declareLexical(nodes);
  const subject = compileInspected(discriminant, layout);
  const hoisted = compileHoisted(nodes, inner);
  const body = sequence(
    nodes.map((node) => compile(node, inner)),
    nodes.map(lineOf),
  );
  let count = 0;
  const branches = cases.map(({ test, consequent }) => {
    count += consequent.length;
    return { test: test && compileInspected(test, inner), start: count - consequent.length };
  });
  function* steps(outer: Scope): Steps {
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
    const end = chosen && (yield body(scope, chosen.start));
    return end instanceof Jump && end.kind === 'break' && !end.label ? undefined : end;
  }
  return (scope) => runSteps(steps(scope));
}

const returned = (end: unknown): unknown => (end instanceof Jump ? end.value : undefined);

/** Gives code that makes the function. */
function compileFunction(node: FunctionNode, outer: Layout): Code {
  const { params, body: block } = node;
  const ownName = node.type === 'FunctionExpression' && node.id;
  const closure = ownName ? new Layout(outer).declarePattern(ownName, 'const') : outer;
  const layout = new Layout(closure);
  for (const parameter of params) layout.declarePattern(parameter, 'var');
  if (block.type === 'BlockStatement') layout.declareHoisted(block).declareLexical(block.body);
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
export function runProgram(program: Program): unknown {
  const layout = new Layout(undefined, compilers).declareHoisted(program).declareLexical(program.body);
  const body = compileBody(program.body, layout);
  const last = program.body.findLast((node) => !isInert(node))?.type;
  const hasValue = last === 'ExpressionStatement' || last === 'VariableDeclaration';
  const run = chain(body, (end) => (end instanceof Jump || hasValue ? end : undefined));
  return run(new Scope(layout, undefined, new Frame(undefined, 0)));
}
