import { parseJson } from '../base/json.js';
import type { ModelRequest } from './model.js';

// A server that lacks the parser for a model's calls passes them on as text, and a small model writes them so itself.

type Prompt = Pick<ModelRequest, 'messages' | 'tools'>;

const anyOf = (patterns: (string | false)[], flags: string): RegExp =>
  RegExp(patterns.filter(Boolean).join('|'), flags);

/** The tags and tokens of model families. A tag that prose only mentions has no call after it. */
const markup = anyOf(
  [
    // DeepSeek, Kimi, Granite, Phi, Gemma 4, LFM, Apertus, Llama, Command and InternLM.
    String.raw`<[\s|｜]{1,6}(?:DSML[\s|｜]|tool[▁_ \\]+(?:call|sep)|tools_prefix|python_(?:tag|start)|start_action|action_start)`,
    // Hermes, Qwen, GLM, MiniMax, Seed, LongCat, Nemotron, OLMo and FunctionGemma.
    String.raw`<(?:\w{1,12}[:_])?(?:tool_?(?:calls?|use|code)|function_calls?)>(?:\s*(?:[{[<\x60]|$)|\n?[\w.:-]{1,80}\s*(?:[<({]|$))`,
    '<(?:\\w{1,12}:)?(?:function|invoke)(?:=| name=")[\\w.-]{1,64}"?>',
    // Mistral, harmony, FireFunction and Qwen-Agent.
    String.raw`\[TOOL_(?:CALLS|REQUEST)\](?:\s*(?:[{[]|$)|[\w-])`,
    String.raw`(?:<\|channel\|>\w{1,12} to=|\bto=functions\.)\w`,
    String.raw`functools\[\s*\{|✿FUNCTION✿`,
  ],
  'gi',
);

const argumentsKey = String.raw`\b(?:arg(?:ument)?s|param(?:eter)?s|(?:[a-z]{1,8}_)?input)["']?\s*:`;

/** The spellings that have no tag, and are known by the name of a tool that is offered. */
function spellingsFor({ tools = [] }: Prompt): { asWhole: RegExp; inProse: RegExp; inCode: RegExp } {
  const names = tools.map((tool) => tool.function.name);
  const plans = tools.some((tool) => 'script' in Object(tool.function.parameters.properties));
  const name = `(?:${[...names, ...(plans ? ['askModel', 'askUser'] : [])].join('|') || '(?!)'})`;

  const namedBy = (keys: string): string =>
    String.raw`\b(?:${keys})["']?\s{0,8}:\s{0,8}["']?(?:\w{1,12}\.)?${name}(?:["']|$)`;
  const json = [
    namedBy('(?:tool|function|(?:tool|function|recipient)_?[nN]ame)(?=["\'])'),
    // Data has these keys too.
    String.raw`${namedBy('name|action|tool')}(?:(?=[\s\S]{0,200}${argumentsKey})|(?<=${argumentsKey}[\s\S]{0,1000}))`,
    // Apertus has the name as the key.
    ...tools.map(({ function: { name, parameters } }) => {
      const keys = Object.keys(Object(parameters.properties)).map((key) => key.replace(/\W/g, '.'));
      return String.raw`(?<=(?:^|[^:\s])\s{0,8}\{\s{0,8})"${name}"\s*:\s*\{\s*(?:\}|"(?:${keys.join('|')})")`;
    }),
    plans &&
      String.raw`(?<=[{,]\s{0,20})["']?script["']?\s*:\s*(?:\[\s*)?["'\x60][\s\S]{0,400}?(?:\w\(|\breturn\b)`,
  ];

  // `text.search("a")` and `items = list()` are other code, whatever the tools are called.
  const callee = String.raw`(?:(?<![\w.-])(?:(?:functions|tools|default_api)\.)?${name}|tools\[["']${name}["']\])`;
  const call = String.raw`(?:${callee}\(\s*(?:\{|\*\*|\w+\s*[=:])|(?<=(?:^|[[\x60:.!>]|return)[ \t]{0,8})${callee}\(\s*[)"'\d])`;
  const anywhere = [
    ...json,
    String.raw`\bawait\s+${callee}\(`,
    // What is left of Mistral's, DeepSeek's, Kimi's, GLM's and Gemma's once a server has removed the special tokens.
    String.raw`(?<=^|[.:>!] ?|function)${name}(?:\[ARGS\]|:\d+)?\s*(?:\{\s*(?:["'}]|\w+:)|<arg_key>|\x60{3}json)`,
    String.raw`(?<![\w-])${name}(?:\[ARGS\])?\{["}]`,
    // ReAct, and what a model makes up.
    String.raw`\bAction:?\**:?\s*${name}(?:\[|\s+\**Action Input)|\[(?:Calling|Tool)[\w ]{0,12}:\s*${name}\b`,
    String.raw`<${name}(?:>\s*[<{]| \w+=["'])|<(?:function|tool|invoke)\w{0,6}(?:[=>]| name=")${name}["<>]`,
  ];
  // In prose, a call with words after it on its line is being talked about.
  const endsLine = String.raw`${call}(?:[^\n]{0,500}[)({,;\]])?[.。…]{0,3}[ \t\r]*$`;
  const listOfAny = names.length > 0 && String.raw`^\s{0,8}\[\w+\((?:\w+=.{0,500})?\)\]\s*$`;
  return {
    asWhole: anyOf([...json, namedBy('name|action')], ''),
    inProse: anyOf([...anywhere, String.raw`\[\s*${call}`, listOfAny, endsLine], 'gm'),
    inCode: anyOf([...anywhere, call, String.raw`^\x60{3}tool`], 'm'),
  };
}

const code =
  /(`{3,}|~{3,})([\w-]*)([\s\S]*?)(?:\1|(?![\s\S]))|`[^`\n]+`|^(?:> | {4}(?=`{3})).*(?:\n(?:>| {4}).*)*/gm;
const mayHoldCall =
  /^(|json[c5l]?|[jt]s|(java|type)script|py(thon)?|xml|ya?ml|te?xt|(plan|tool|function|action)[\w-]*)$/i;
const startOfCall =
  /\[\s*(?=\{)|\{|<|^[ \t]*(?:\/\/|>>>|(?:const|let|for|async|await|return)\b|\**(?:Thought|Action))/m;
/** Later candidates are not examined: a reply with so many is explaining calls, not making one. */
const mostCandidates = 20;

interface Candidate {
  start: number;
  /** The call, or as much as is known to be of it. */
  source: string;
  before: string;
  /** Only a span of code has a known end. */
  after?: string;
}

/** Where a call or a plan that was written as text starts in an answer. One that the answer only quotes is none. */
export function findTextCall(text: string, prompt: Prompt): number | undefined {
  const { asWhole, inProse, inCode } = spellingsFor(prompt);
  const request = requestIn(prompt);
  const isIntended = intentTest(prompt, request);
  // A reply that is JSON may be a step's output, whose strings are data.
  const bare = text.trim().replace(/^```(?:json)?|```$/g, '');
  if (typeof parseJson(bare) === 'object') {
    const isAskedFor = RegExp(argumentsKey).test(bare)
      ? bare !== text.trim() && asksForCode.test(request)
      : /json/i.test(request) && !bare.includes('await ');
    return asWhole.test(bare) && !isAskedFor ? 0 : undefined;
  }

  const spans = [...text.matchAll(code)];
  const prose = spans.length ? blankOut(text, spans) : text;
  const isInProse = ({ index }: RegExpExecArray): boolean => prose[index] !== '\0';
  const wordsIn = (from: number, to?: number): string =>
    prose.slice(Math.max(0, from), to).replaceAll('\0', '').trim();

  const tagged = [...text.matchAll(markup)].find(isInProse)?.index ?? Infinity;
  const written = [...text.matchAll(inProse)].filter(isInProse).map(({ 0: source, index }): Candidate => {
    const from = Math.max(0, index - 400);
    const leadIn = prose.slice(from, index + 1).search(startOfCall);
    const start = leadIn < 0 ? index : from + leadIn;
    return { start, source, before: wordsIn(start - 300, start) };
  });
  const quoted = spans
    .filter(({ 0: whole, 1: fence, 2: language = '', 3: body = '' }) =>
      fence
        ? mayHoldCall.test(language) && !body.includes('```') && inCode.test(whole)
        : whole[0] === '`' && inCode.test(whole),
    )
    .map(({ 0: whole, 3: body = whole.slice(1, -1), index }): Candidate => {
      const end = index + whole.length;
      return {
        start: index,
        source: body,
        before: wordsIn(index - 300, index),
        after: wordsIn(end, end + 300),
      };
    });
  const meant = [written, quoted].flatMap((some) => some.slice(0, mostCandidates).find(isIntended) ?? []);
  const start = Math.min(tagged, ...meant.map(({ start }) => start));
  return start < Infinity ? start : undefined;
}

function blankOut(text: string, spans: RegExpExecArray[]): string {
  let prose = '';
  for (const { 0: span, index } of spans) prose += text.slice(prose.length, index) + '\0'.repeat(span.length);
  return prose + text.slice(prose.length);
}

// The words around a call, in the languages that the panel has. In any other, its place in the reply decides.
const quotes =
  /\b(?:examples?\b(?!\.\w)|for instance|e\.g\.|like (?:this|so)|looks? like:|(?:here|this)(?:'s| is) (?:how|what)|would (?:look|be|call|write|send)|you (?:can|could|would|may|might|should) (?:call|use|write|send|run|pass|do)|use it|usage|format|syntax|snippet|signature|written|says|contains|not run)|例如|比如|示例|格式|写法|[你您]可以/i;
const recounts =
  /\bI (?:have )?(?:called|ran|used|sent|made|tried)|\bw(?:as|ere) (?:called|run|sent|made)|\bdone\b|已经?(?:调用|执行)/i;
const intends =
  /\bI(?:['’]ll| will|['’]m going| am going| need to| should| must)\b|\blet(?: me(?! know)|['’]s)|\btry(?:ing)? again|\b(?:calling|running|retrying)\b|\b(?:new|revised|corrected|updated|fixed) (?:plan|script)|我(?:将|来|会|要|现在)|让我|正在|重新/i;
const asksForCode =
  /\b(?:json (?:for|that|would)|snippet|syntax|javascript|examples?(?!\.\w)|payload|script|(?:tool|function|api) call)\b|\b(?:show|write|give|print)\b.{0,40}\b(?:code|python)\b|代码|示例|脚本/i;

/** The visitor's last words, without the notes that follow them. */
function requestIn({ messages }: Prompt): string {
  const { content } = messages.findLast(({ role }) => role === 'user') ?? {};
  const words = Array.isArray(content)
    ? content.map((part) => ('text' in part ? part.text : '')).join('')
    : content;
  return words?.split('\n\n<')[0] ?? '';
}

/** Makes the function that tells a call which the model meant to run from one that it only quotes. */
function intentTest({ messages }: Prompt, request: string): (candidate: Candidate) => boolean {
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
  const hasFailed = since.some(({ content }) => /^\{"status":"(failed|skipped)"/.test(String(content)));
  const hasCalled = messages.some(({ role }) => role === 'tool');
  const squeezed = (value: unknown): string => JSON.stringify(value).replace(/\\+[nrt]?|\s/g, '');
  const conversation = squeezed(messages.slice(1));

  return ({ source, before, after }) => {
    const words = `${before}\n${after ?? ''}`;
    if (hasFailed && intends.test(words)) return true;
    if (quotes.test(words)) return false;
    const isInSentence = after === undefined ? /[.。…]\s*$/.test(source) : !source.includes('\n') && !!after;
    if (intends.test(before)) return !isInSentence || !after?.match(/\p{L}/u);
    if (isInSentence) return false;
    if (asksForCode.test(request) && (before || after !== undefined)) return false;
    if (!words.trim()) return true;
    if (hasCalled && !hasFailed && recounts.test(words)) return false;
    if (after === undefined) return true;
    if (conversation.includes(squeezed(source).slice(1, -1))) return false;
    // A model that makes a call stops there, to wait for the result.
    return !after || !before || (hasFailed && source.includes('\n')) || intends.test(after);
  };
}
