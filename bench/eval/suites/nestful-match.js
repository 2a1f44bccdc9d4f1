const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value ?? null)).toLowerCase();

/**
 * Whether each gold call was made, with the results that its edges name. Gold calls also hold values that no
 * request asks for, so a literal counts only if the tool requires it and the request has it word for word.
 * Further calls are allowed.
 */
export function coversGraph(made, { input, steps: [step, ...steps], tools }, results = {}) {
  if (!step) return true;
  const { required } = tools.find(({ name }) => name === step.tool).inputSchema;
  const fits = (args) =>
    Object.entries(step.args).every(([key, gold]) => {
      const given = textOf(args[key]);
      const references = [...JSON.stringify(gold).matchAll(/\{\{(.+?)\}\}/g)];
      if (references.length) return references.every(([, path]) => carries(given, follow(results, path)));
      if (!required.includes(key) || !textOf(input).includes(textOf(gold))) return true;
      return typeof gold === 'number' ? given === textOf(gold) : given.includes(textOf(gold));
    });
  return made.some(
    ({ tool, args, result }, index) =>
      tool === step.tool &&
      fits(args) &&
      coversGraph(made.toSpliced(index, 1), { input, steps, tools }, { ...results, [step.id]: result }),
  );
}

/** A stub's value is known by its numbers, so that a model which tidies `rate-4609` to 4609 has passed it on. */
function carries(given, value) {
  const marks = textOf(value).match(/\d{4}/g) ?? [textOf(value)];
  return marks.every((mark) => given.includes(mark));
}

/** Where a tool's spec leaves a result's fields unsaid, the stub has none, and the edge is taken as far as it goes. */
function follow(results, path) {
  return path.match(/[^.[\]]+/g).reduce((value, key) => value?.[key] ?? value, results);
}
