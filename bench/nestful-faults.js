// Finds where a published graph contradicts its published tools. It reads the original files and shares no
// code with the conversion or the SDK, so that a rejection is not the checker's word alone.

const typeNames = { integer: 'number', float: 'number', enum: 'string', 'date (yyyy-mm-dd)': 'string' };
const typeOfField = (field) => {
  const type = (typeof field === 'string' ? field : field?.type)?.toLowerCase();
  return type === 'file' ? undefined : (typeNames[type] ?? type);
};
const referencePattern = /\$(var\d+)([^$]*)\$/g;

/** The fields that a reference may name: `undefined` where the spec does not say, `null` where there is none. */
function fieldAt(field, [key, ...rest]) {
  if (key === undefined || !typeOfField(field)) return field;
  if (typeOfField(field) === 'array') return /^\d+$/.test(key) ? fieldAt(field.items, rest) : null;
  if (typeOfField(field) !== 'object') return null;
  if (!Object.keys(field.properties ?? {}).length) return undefined;
  return key in field.properties ? fieldAt(field.properties[key], rest) : null;
}

/** Gives `label code` for each fault. */
export function* faultsOf({ sample, specs }) {
  const calls = sample.output.filter(({ name }) => name !== 'var_result');
  const specOf = (call) => specs.find(({ name }) => name === call?.name);
  const target = ([, label, path]) => {
    const spec = specOf(calls.find((call) => call.label === label));
    return (
      spec && fieldAt({ type: 'object', properties: spec.output_parameters }, path.match(/[^.[\]]+/g) ?? [])
    );
  };

  function* checkFields(values, fields) {
    for (const [key, field] of Object.entries(fields)) {
      if (key in values) yield* checkValue(values[key], field);
      else if (field.required === true && field.default === undefined) yield 'missing_argument';
    }
  }

  function* checkValue(value, field) {
    const wanted = typeOfField(field);
    const [reference] = typeof value === 'string' ? value.matchAll(referencePattern) : [];
    if (!wanted) return;
    if (reference) {
      const given = reference[0] === value && typeOfField(target(reference));
      const mayBeRead = given === 'string' && ['number', 'boolean'].includes(wanted);
      if (given && given !== wanted && !mayBeRead) yield 'argument_type';
      return;
    }
    const read = readText(value, wanted);
    if ((Array.isArray(read) ? 'array' : typeof read) !== wanted || field.enum?.includes(read) === false) {
      yield 'invalid_argument';
    } else if (wanted === 'array') for (const item of read) yield* checkValue(item, field.items);
    else if (field.properties) yield* checkFields(read, field.properties);
  }

  for (const call of calls) {
    const codes = [];
    if (calls.some((other) => other !== call && other.label === call.label)) codes.push('syntax_error');
    for (const reference of JSON.stringify(call.arguments).matchAll(referencePattern)) {
      if (!calls.some(({ label }) => label === reference[1])) codes.push('unknown_name');
      if (target(reference) === null) codes.push('unknown_field');
      if (reference[1] === call.label) codes.push('unknown_name');
    }
    const spec = specOf(call);
    const fields = { ...spec?.path_parameters, ...spec?.query_parameters, ...spec?.parameters };
    const isUnknown = (key) => Object.keys(fields).length && !(key in fields);
    if (!spec) codes.push('unknown_tool');
    if (Object.keys(call.arguments).some(isUnknown)) codes.push('unknown_argument');
    codes.push(...checkFields(call.arguments, fields));
    yield* codes.map((code) => `${call.label} ${code}`);
  }
}

/** "7" for a number is no fault, since it can be read without loss. */
function readText(value, wanted) {
  try {
    const read = typeof value === 'string' && wanted !== 'string' ? JSON.parse(value) : value;
    return typeof read === 'object' || String(read) === value ? read : value;
  } catch {
    return value;
  }
}
