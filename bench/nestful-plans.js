import { readData } from './data-folder.js';

const types = { float: 'number', enum: 'string', 'date (yyyy-mm-dd)': 'string', file: undefined };
const toolName = (name) => name.replace(/[^\w-]/g, '_').slice(0, 64);

/** Keeps types, fields, items and `enum`. Defaults and `allowed_values` are often prose, and are left out. */
function schemaOf(field) {
  if (typeof field === 'string') return schemaOf({ type: field });
  const written = field.type?.toLowerCase();
  return {
    type: written in types ? types[written] : written,
    enum: field.enum,
    items: field.items && schemaOf(field.items),
    ...(field.properties && objectOf(field.properties)),
  };
}

const describedSchemaOf = (field) => ({ ...schemaOf(field), description: field.description });

function objectOf(fields, convert = schemaOf) {
  const entries = Object.entries(fields);
  return {
    properties: Object.fromEntries(entries.map(([key, field]) => [key, convert(field)])),
    required: entries.flatMap(([key, { required }]) => (required === true ? key : [])),
  };
}

function toolOf(spec) {
  const input = { ...spec.path_parameters, ...spec.query_parameters, ...spec.parameters };
  return {
    name: toolName(spec.name),
    description: spec.description,
    inputSchema: { type: 'object', ...objectOf(input, describedSchemaOf) },
    outputSchema: { type: 'object', ...objectOf(spec.output_parameters) },
  };
}

function stepsOf({ output }) {
  const calls = output.filter(({ name }) => name !== 'var_result');
  return calls.map(({ label, name, arguments: args }) => ({
    id: label,
    tool: toolName(name),
    args: JSON.parse(JSON.stringify(args).replace(/\$(var\d+[^$"]*)\$/g, '{{$1}}')),
  }));
}

/** NESTFUL's gold graphs, as `call-graph.js` reads them, each with the tools that it names, and its `sample` and `specs` as published. */
export function nestfulPlans() {
  return Object.entries({ executable: 'executable', glaive: 'non-executable-glaive' }).flatMap(
    ([set, file]) => {
      const specs = readData('nestful', `${file}-spec.json`);
      const tools = specs.map(toolOf);
      return readData('nestful', `${file}-data.json`).map((sample, index) => {
        const steps = stepsOf(sample);
        return {
          name: `${set} ${index}`,
          sample,
          specs,
          steps,
          tools: tools.filter(({ name }) => steps.some(({ tool }) => tool === name)),
        };
      });
    },
  );
}
