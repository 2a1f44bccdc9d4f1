import type { Identifier, MemberExpression, NewExpression } from 'acorn';
import { losesDigits } from '../../../../base/json.js';
import { builtInNamed, globalNames } from '../built-ins/globals.js';
import { methodNames } from '../built-ins/members.js';
import type { Problem } from '../contract.js';
import { each, mapOf } from '../runtime/values.js';
import { descendants, dottedName, isFunction, keyOf, lineOf, type Node } from '../syntax-tree.js';
import { toolFinder, toolNamespaces, uncalledFunctions } from './normalise.js';
import { helperOf, isCallee, type Scopes } from './scopes.js';

// The checks that refuse a script before it runs. Each message tells the model what to write instead.

const maxProblems = 20;

/** The first few problems, each message once. */
export function firstProblems(problems: Problem[]): Problem[] {
  const firsts = new Map<string, Problem>();
  for (const problem of problems) if (!firsts.has(problem.message)) firsts.set(problem.message, problem);
  return [...firsts.values()].slice(0, maxProblems);
}

const noClasses = 'Classes are not supported. Use plain objects and functions.';
const noGenerators = 'Generators are not supported. Build a list and return it.';
const noModules = 'A script has no imports or exports. Call tools by their names, and return the result.';
const noTimers = 'A script cannot wait. Leave the delay out: each call finishes before the next begins.';
const noCode = 'The script is empty. Write JavaScript that calls tools and returns the result.';
const noHost = 'A script reaches only its tools and plain JavaScript data.';
const noBigInt = 'BigInt is not supported. Use ordinary numbers, and keep a long id as text.';

const unsupportedNodes: Partial<Record<Node['type'], string>> = {
  ...each('ClassDeclaration ClassExpression Super', () => noClasses),
  ...each('ImportDeclaration ImportExpression', () => noModules),
  ...each('ExportAllDeclaration ExportDefaultDeclaration ExportNamedDeclaration', () => noModules),
  ThisExpression: '`this` is not supported. Use a variable or a parameter.',
  MetaProperty: '`new.target` and `import.meta` are not supported. Leave them out.',
  WithStatement: '`with` is not supported. Write each field as object.field.',
  TaggedTemplateExpression: 'Tagged templates are not supported. Call the function with parentheses.',
  DebuggerStatement: '`debugger` is not supported. Leave it out.',
};

const unsupportedNames = mapOf({
  ...each('require module exports', () => noModules),
  ...each('setTimeout setInterval setImmediate queueMicrotask requestAnimationFrame', () => noTimers),
  BigInt: noBigInt,
  arguments: '`arguments` is not supported. Name the parameters, or write (...values).',
});

const hostNames =
  /^(fetch|XMLHttpRequest|WebSocket|window|self|globalThis|document|location|navigator|(local|session)Storage|process|eval|Function|Reflect|Proxy|Symbol|alert|confirm|prompt)$/;
const forbiddenKeys = /^(constructor|prototype|__proto__|__(define|lookup)[GS]etter__)$/;

function unsupported(node: Node, scopes: Scopes): string | undefined {
  if (isFunction(node) && node.generator) return noGenerators;
  if (node.type === 'Literal' && node.bigint) return noBigInt;
  const digits = node.type === 'Literal' && typeof node.value === 'number' && node.raw?.replaceAll('_', '');
  if (digits && losesDigits(digits))
    return `${digits.slice(0, 40)} has more digits than a number can hold. Write it as text, in quotes.`;
  if (node.type === 'NewExpression') return unsupportedNew(node, scopes);
  if (node.type === 'Property' && node.kind !== 'init')
    return 'Getters and setters are not supported. Use a plain field or a function.';
  if (node.type === 'VariableDeclaration' && node.kind.endsWith('using'))
    return '`using` is not supported. Write const.';
  return unsupportedNodes[node.type];
}

function unsupportedNew({ callee }: NewExpression, { bindings }: Scopes): string | undefined {
  const name = dottedName(callee) ?? '…';
  const isBuiltIn = !bindings.has(callee) && (builtInNamed.get(name)?.construct || name.startsWith('Intl.'));
  if (isBuiltIn || hostNames.test(name)) return undefined;
  if (name === 'Promise') return '`new Promise` is not supported. Await the tools directly, with no delays.';
  return `\`new ${name}\` is not supported. \`new\` makes a Date, Map, Set, Array, RegExp, Error or Intl formatter; otherwise use a plain object.`;
}

function missingStatic(owner: string, key: string): string | undefined {
  const members = builtInNamed.get(owner)?.members;
  if (!members?.size || members.has(key)) return undefined;
  return `A script has no \`${owner}.${key}\`. ${owner} has: ${[...members.keys()].join(', ')}.`;
}

function forbiddenKey(node: Node, { parents }: Scopes): string | undefined {
  if (node.type !== 'MemberExpression' && node.type !== 'Property') return undefined;
  const key = keyOf(node) ?? '';
  const parent = parents.get(node) as Node;
  const isOwnField = parent.type === 'ObjectExpression' && key !== '__proto__';
  if (!forbiddenKeys.test(key) || isOwnField) return undefined;
  const advice =
    dottedName(parent) === 'Object.prototype.hasOwnProperty'
      ? 'Write Object.hasOwn(object, key).'
      : 'Call methods on the value itself, and test its kind with typeof or Array.isArray.';
  return `A script cannot use \`.${key}\`. ${advice}`;
}

/** Gives a test of whether an object that the script makes might hold a function under some key. */
function ownMethods({ nodes, parents, bindings, assigned }: Scopes): (key: string) => boolean {
  const keys = new Set(
    nodes.flatMap((node) =>
      node.type === 'Property' || (node.type === 'MemberExpression' && assigned.has(node))
        ? [keyOf(node)]
        : [],
    ),
  );
  const computesKeys = keys.has(undefined) || nodes.some((node) => dottedName(node) === 'Object.fromEntries');
  const storesFunctions = nodes.some(
    (node) =>
      (isFunction(node) || node.type === 'CallSite' || helperOf(bindings.get(node))) &&
      !/^(CallExpression|VariableDeclarator|FunctionDeclaration|Program|BlockStatement)$/.test(
        parents.get(node)?.type ?? '',
      ),
  );
  return (key) => keys.has(key) || (computesKeys && storesFunctions);
}

/**
 * Gives a check for `${x}` or `{{x}}` in plain quotes. It allows one that the script itself searches for, and a
 * `{{x}}` that names none of the script's variables.
 */
function templateFinder({ nodes, parents, bindings }: Scopes): (node: Node) => string | undefined {
  const declared = new Set([...bindings.values()].map(({ id }) => id.name));
  const fillsPlaceholders = nodes.some((node) => {
    const call = parents.get(node);
    if (call?.type !== 'CallExpression' || call.callee.type !== 'MemberExpression') return false;
    const text =
      node.type === 'Literal' ? node.raw : node.type === 'TemplateLiteral' && node.quasis[0]?.value.raw;
    const isSearch = /^(replace(All)?|split|includes)$/.test(keyOf(call.callee) ?? '');
    return isSearch && call.arguments[0] === node && !!text && text.includes('{');
  });
  return (node) => {
    const text = node.type === 'Literal' ? node.value : node.type === 'TemplateElement' && node.value.raw;
    if (fillsPlaceholders || typeof text !== 'string') return undefined;
    const dollar = node.type === 'Literal' && /\$\{\s*[A-Za-z_(][^{}]{0,100}\}/.exec(text)?.[0];
    if (dollar) return `${dollar} in plain quotes is only text. Put the string in backticks: \`${dollar}\`.`;
    for (const [whole, path, root = ''] of text.matchAll(/\{\{\s*((\w+)(?:[.[][^{}\s]{0,100})?)\s*\}\}/g)) {
      if (declared.has(root))
        return `${whole} is only text. Write ${path} with no quotes, or \`\${${path}}\`.`;
      if (/^(s\d+|item)$/.test(root))
        return `${whole} is only text. Keep the result in a const, and use that with no quotes.`;
    }
    return undefined;
  };
}

/** The name that a function is given where it is written. */
function functionName(node: Node, parents: Scopes['parents']): string | undefined {
  const parent = parents.get(node);
  if (node.type === 'FunctionDeclaration') return node.id?.name;
  if (parent?.type === 'VariableDeclarator') return dottedName(parent.id);
  if (parent?.type === 'AssignmentExpression') return dottedName(parent.left);
  if (parent?.type !== 'Property') return undefined;
  const holder = functionName(parents.get(parent) as Node, parents);
  return holder && `${holder}.${keyOf(parent)}`;
}

/** A use that is sure to come before its `const` or `let` has a value. One inside a function may run later. */
function isUsedTooEarly(id: Identifier, { bindings, parents }: Scopes): boolean {
  const { kind = '', declaration } = bindings.get(id) ?? {};
  if (!/^(const|let)$/.test(kind) || declaration?.type !== 'VariableDeclarator' || !declaration.init)
    return false;
  const functionAround = (node: Node | undefined): Node | undefined =>
    !node || isFunction(node) ? node : functionAround(parents.get(node));
  // A default in a pattern may use the names before it.
  const isInPattern = id.start >= declaration.id.start && id.end <= declaration.id.end;
  return id.start < declaration.end && !isInPattern && functionAround(id) === functionAround(declaration);
}

/** Every reason why a script may not start, in the order of its lines. `tools` has the tool of each call site. */
export function findProblems(scopes: Scopes, tools: Map<Node, string>, names: readonly string[]): Problem[] {
  const { program, nodes, bindings, assigned } = scopes;
  const problems: Problem[] = [];
  const refuse = (node: Node, code: string, message: string | undefined): void => {
    if (message) problems.push({ code, message, line: lineOf(node) });
  };
  const refuseName = (node: Node, message: string | undefined) => refuse(node, 'unknown_name', message);
  const findTool = toolFinder(names);
  const findTemplate = templateFinder(scopes);
  const mayBeOwnMethod = ownMethods(scopes);
  const free = new Set<Node>(scopes.free);

  function checkMember(node: MemberExpression): void {
    const key = keyOf(node);
    const tool = tools.get(node.object);
    if (key === undefined || forbiddenKeys.test(key)) return;
    if (tool && !/^(call|apply|bind)$/.test(key))
      refuseName(node, `\`${tool}\` is a tool, and has no \`${key}\`. Call it, and use its result.`);
    else if (free.has(node.object)) refuseName(node, missingStatic((node.object as Identifier).name, key));
    else if (isCallee(node, scopes) && !methodNames.has(key) && !mayBeOwnMethod(key) && !/^\d+$/.test(key)) {
      let instead = 'Use the standard methods, such as filter, map, reduce and sort, or a loop.';
      if (key === 'from' || key === 'to') instead = `It is a field: write .${key}, not .${key}(…).`;
      if (findTool(key)) instead = `To use the tool, call ${key}(…) by itself.`;
      refuseName(node.property, `No value has a method \`${key}\`. ${instead}`);
    }
  }

  function checkName(node: Identifier): void {
    const name = `\`${node.name}\``;
    if (isUsedTooEarly(node, scopes))
      refuseName(node, `${name} is used before it has a value. Declare it on an earlier line.`);
    if (!assigned.has(node)) return;
    if (bindings.get(node)?.kind === 'const')
      refuse(node, 'syntax_error', `${name} is a const, and cannot be assigned. Declare it with let.`);
    else if (free.has(node) && globalNames.has(node.name))
      refuse(node, 'script_forbidden', `${name} is built in, and cannot be assigned. Choose another name.`);
  }

  function refuseUnknown(id: Identifier): void {
    const { name } = id;
    const parent = scopes.parents.get(id);
    const key = parent?.type === 'MemberExpression' && parent.object === id && keyOf(parent);
    const isNamespace = toolNamespaces.includes(name);
    const tool = isNamespace ? key : isCallee(id, scopes) && name;
    const instead =
      key && names.includes(key)
        ? `Call ${key}(…) by itself.`
        : 'Declare it with const, or put it in quotes if it is text.';
    if (unsupportedNames.has(name)) refuse(id, 'unsupported_syntax', unsupportedNames.get(name));
    else if (hostNames.test(name)) refuseName(id, `\`${name}\` is not available. ${noHost}`);
    else if (tool) refuse(id, 'unknown_tool', `There is no tool or function \`${tool}\`.`);
    else if (isNamespace)
      refuse(id, 'unsupported_syntax', `\`${name}\` is not a value. Call each tool by its name.`);
    else refuseName(id, `\`${name}\` is not defined. ${instead}`);
  }

  for (const node of nodes) {
    refuse(node, 'unsupported_syntax', unsupported(node, scopes));
    refuse(node, 'script_forbidden', forbiddenKey(node, scopes));
    refuse(node, 'template_in_quotes', findTemplate(node));
    if (node.type === 'MemberExpression') checkMember(node);
    if (node.type === 'Identifier') checkName(node);
    const shadowedTool = isFunction(node) && findTool(functionName(node, scopes.parents) ?? '');
    if (shadowedTool && !descendants(node).some(({ type }) => type === 'CallSite')) {
      const message = `\`${shadowedTool}\` is a real tool, and this function would hide it. Delete the function and just call the tool, or rename the function.`;
      refuse(node, 'script_forbidden', message);
    }
  }
  for (const id of scopes.free) if (!globalNames.has(id.name)) refuseUnknown(id);

  if (!program.body.length) refuse(program, 'malformed_plan', noCode);
  const [uncalled] = uncalledFunctions(scopes);
  const onlyDefines = (statement: Node): boolean =>
    statement.type !== 'VariableDeclaration' ||
    statement.declarations.every(({ init }) => isFunction(init) || init?.type === 'Literal');
  if (uncalled && !problems.length && program.body.every(onlyDefines)) {
    const message = `Nothing calls \`${uncalled.name}\`. End with: return await ${uncalled.name}(…), with its arguments.`;
    refuse(uncalled, 'malformed_plan', message);
  }

  return firstProblems(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
}
