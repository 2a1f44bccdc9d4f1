import { isObject } from '../../sdk/base/json.js';
import type { Json } from '../../sdk/index.js';

const maxFields = 6;
/** How often one field is asked for before the form is declined. */
const maxTries = 3;

interface Question {
  text: string;
  choices: string[];
}

type Response = { action: 'accept'; content: Record<string, Json> } | { action: 'decline' };
type Field = Record<string, unknown>;

const decline: Response = { action: 'decline' };

/**
 * Fills in a server's forms from the visitor's answers, one field to a question. Gives the next question
 * while answers are lacking. What cannot be asked this way, such as a visit to an address, is declined.
 */
export function answerForms(
  requests: Record<string, unknown>,
  given: readonly string[],
): { question: Question } | { responses: Record<string, Response> } {
  const answers = [...given];
  const responses: [string, Response][] = [];
  for (const [key, request] of Object.entries(requests)) {
    const outcome = answerForm(Object(request).params, answers);
    if ('text' in outcome) return { question: outcome };
    responses.push([key, outcome]);
  }
  return { responses: Object.fromEntries(responses) };
}

function answerForm(form: unknown, answers: string[]): Question | Response {
  const { mode = 'form', message, requestedSchema } = Object(form);
  const { properties = {}, required } = Object(requestedSchema);
  if (mode !== 'form' || typeof message !== 'string' || !isObject(properties)) return decline;
  const all = Object.entries(properties).map(([name, field]): [string, Field] => [name, Object(field)]);
  const needed = all.filter(([name]) => Array.isArray(required) && required.includes(name));
  // A question cannot be skipped, so optional fields are asked for only if the form has nothing else.
  const fields = needed.length ? needed : all.slice(0, 1);
  const isSimple = ([, { type }]: [string, Field]): boolean =>
    /^(string|number|integer|boolean)$/.test(String(type));
  if (fields.length > maxFields || !fields.every(isSimple)) return decline;

  const content: [string, Json][] = [];
  for (const [name, field] of fields.length ? fields : [['', { type: 'boolean' }] as [string, Field]]) {
    const options = optionsOf(field, message);
    const label = fields.length > 1 ? [field.title ?? name, field.description] : [field.description];
    const text = [message.slice(0, 2000), label.filter(Boolean).join(': ')].filter(Boolean).join('\n');
    let value: Json | undefined;
    for (let tries = 0; value === undefined; tries++) {
      if (tries === maxTries) return decline;
      const answer = answers.shift();
      if (answer === undefined) return { text, choices: options.map(([title]) => title) };
      value = readAnswer(answer.trim(), field, options);
    }
    if (name) content.push([name, value]);
    else if (!value) return decline;
  }
  return { action: 'accept', content: Object.fromEntries(content) };
}

/** Each choice as the visitor sees it, with its value. Yes and no follow the language of the server's message. */
function optionsOf({ type, oneOf, enum: values, enumNames }: Field, message: string): [string, Json][] {
  const isChinese = /\p{sc=Han}/u.test(message) && !/\p{sc=Hiragana}/u.test(message);
  if (type === 'boolean')
    return [
      [isChinese ? '是' : 'Yes', true],
      [isChinese ? '否' : 'No', false],
    ];
  if (Array.isArray(oneOf))
    return oneOf.map((option) => [String(option?.title ?? option?.const), option?.const]);
  return Array.isArray(values)
    ? values.map((value, index) => [String(Object(enumNames)[index] ?? value), value])
    : [];
}

function readAnswer(answer: string, field: Field, options: [string, Json][]): Json | undefined {
  const isSame = (text: unknown): boolean => String(text).toLowerCase() === answer.toLowerCase();
  if (options.length)
    return (options.find(([title]) => title === answer) ??
      options.find((option) => option.some(isSame)))?.[1];
  const isOutside = (size: number, least: unknown, most: unknown): boolean =>
    size < Number(least) || size > Number(most);
  if (field.type === 'string')
    return isOutside([...answer].length, field.minLength, field.maxLength) ? undefined : answer;
  const number = Number(answer.normalize('NFKC'));
  const isNumber = field.type === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number);
  return isNumber && !isOutside(number, field.minimum, field.maximum) ? number : undefined;
}
