import { createData } from '../../test/full/ui-libraries/data.js';

/** Every field as text, by its place. The order in which a list's choices were made does not count. */
function fieldsOf(data) {
  const text = (value) => JSON.stringify(Array.isArray(value) ? value.toSorted() : value);
  return new Map(
    Object.entries(data).flatMap(([collection, rows]) =>
      rows.flatMap((row) =>
        Object.entries(row).map(([field, value]) => [`${collection} ${row.id} ${field}`, text(value)]),
      ),
    ),
  );
}

/** Says what is wrong with the backend's `data`, the `answer` and the page's `path`. A task with no faults has passed. */
export function findFaults(task, { data, answer, path }) {
  const expected = createData();
  task.change?.(expected);
  const [wanted, found] = [fieldsOf(expected), fieldsOf(data)];
  const places = [...new Set([...wanted.keys(), ...found.keys()])];
  return [
    ...places
      .filter((place) => wanted.get(place) !== found.get(place))
      .map(
        (place) =>
          `${place} is ${found.get(place) ?? 'absent'}, and should be ${wanted.get(place) ?? 'absent'}`,
      ),
    ...(task.answer ?? [])
      .filter((pattern) => !pattern.test(answer))
      .map((pattern) => `the answer lacks ${pattern}`),
    ...(task.path && task.path !== path ? [`the page is ${path}, and should be ${task.path}`] : []),
  ];
}
