import { readFileSync } from 'node:fs';

const withType = ({ name, type, default: initial }) =>
  `${name}: ${type.text.replace(/ \| undefined$/, '')}${initial ? ` = ${initial}` : ''}`;

const asMethod = ({ name, parameters = [], return: result }) => {
  const list = parameters.map(({ name, optional, type }) => `${name}${optional ? '?' : ''}: ${type.text}`);
  return `${name}(${list.join(', ')}): ${result?.type.text ?? 'void'}`;
};

const nameOf = ({ name }) => name;

/** What the built manifest says of each element, as lists of lines by title. */
export function readElements() {
  const { modules } = JSON.parse(readFileSync('dist/custom-elements.json', 'utf8'));
  return modules
    .flatMap(({ declarations }) => declarations)
    .map((element) => ({
      tag: element.tagName,
      lists: {
        Attributes: element.attributes.map(withType),
        Properties: element.members.filter(({ kind }) => kind === 'field').map(withType),
        Methods: element.members.filter(({ kind }) => kind === 'method').map(asMethod),
        Events: element.events?.map(nameOf),
        Slots: element.slots?.map(nameOf),
        Parts: element.cssParts?.map(nameOf),
        'CSS properties': element.cssProperties?.map(nameOf),
      },
    }));
}
