import type { progress as english } from '../english/progress.js';

export const progress: typeof english = {
  needsAnswer: '需要你回复',
  newAnswer: '有新回答',
  activity: {
    step(positions, total, words) {
      const [first = 1] = positions;
      const isRange = positions.length > 1 && positions.at(-1) === first + positions.length - 1;
      return `第 ${isRange ? `${first}–${positions.at(-1)}` : positions.join('、')} 步，共 ${total} 步：${words}`;
    },
    together: (titles) => (titles.length > 2 ? `${titles[0]}等 ${titles.length} 项` : titles.join('、')),
    items: (title, done, total) => `${title}（${done}/${total}）`,
    nested: (caller, called) => `${caller} › ${called}`,
    planning: '正在制定计划…',
    revising: '正在调整计划…',
    reviewing: '正在查看结果…',
    answering: '正在撰写回答…',
    checking: '正在核对回答…',
    retrying: '等待重试…',
    offline: '等待网络恢复',
    waiting: {
      approval: '等待你批准',
      'outside-approval': '等待他人审批',
      question: '等待你回答',
      'plan-review': '等待你确认计划',
      'unknown-outcome': '等待你核实',
      resume: '已暂停，等待你决定',
    },
  },
  showProgress: '在对话中查看',
  spoken: {
    plan: (goal, steps) => (steps ? `计划共 ${steps} 步：${goal}` : `计划：${goal}`),
    revision: (steps) => (steps ? `计划已调整，现在共 ${steps} 步。` : '计划已调整。'),
    outcome: (title, status) => `${title}，${status}。`,
    card: (kind, headline) => `${kind}：${headline}`,
    receipt: (headline) => `${headline}。`,
    alsoStops: (others) => `若拒绝，另有 ${others} 项更改也不会执行。`,
  },
  reasoning: '思考过程',
  critiquePassed: '回答已通过复核',
  critiqueFailed: '复核发现草稿有问题',
  plan: '计划',
  planPrefix: '计划：',
  planChanged: (revision) => (revision > 1 ? '计划再次调整' : '计划已调整'),
  stepsDone: (done, total) => `已完成 ${done}/${total}`,
  itemsDone: (done, total) => `${done}/${total}`,
  attempt: (attempt) => `第 ${attempt} 次尝试`,
  receipt: '更改记录',
  tally: (counts) => counts.map(([number, outcome]) => `${number} 项${outcome}`).join('，'),
  outcomes: {
    done: '已更改',
    'done-earlier': '先前已完成',
    unknown: '结果不明',
    failed: '失败',
    denied: '被拒绝',
    'not-run': '未执行',
  },
  itemDone: '已完成',
  innerCalls: (count) => `${count} 项操作`,
  subAgent: (title) => (title ? `子助手：${title}` : '子助手'),
  fromSubAgent: (title) => `来自子助手“${title}”`,
  background: '后台执行',
  parallel: '并行',
  code: '代码',
  status: {
    pending: '未开始',
    waiting: '等你处理',
    outside: '等待审批',
    running: '进行中',
    succeeded: '已完成',
    earlier: '先前已完成',
    failed: '失败',
    denied: '已拒绝',
    expired: '已过期',
    removed: '已移除',
    withdrawn: '已撤回',
    cancelled: '已取消',
    skipped: '未执行',
    notNeeded: '无需执行',
    unknown: '结果不明',
    abandoned: '已放弃',
    paused: '已暂停',
    unfinished: '未完成',
  },
  planWentOn: '计划跳过失败的部分，继续执行了其余内容。',
  planCancelled: '你取消了这个计划。',
  cautions: {
    irreversible: '此操作无法撤销。',
    'bulk-delete': '此操作会一次删除多项内容。',
    money: '此操作涉及资金变动。',
    outbound: '此操作会把数据发送到本网站之外。',
    repeat: '处理这条消息的先前版本时已执行过此操作，且并未撤销。',
    revised: '此计划已用该工具做过更改，请确认这次不是重复操作。',
    general: (title) => `请谨慎使用“${title}”。`,
  },
  duration(milliseconds) {
    const seconds = Math.round(milliseconds / 1000);
    if (milliseconds < 1000) return `${Math.round(milliseconds)} 毫秒`;
    if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} 秒`;
    return seconds < 60 ? `${seconds} 秒` : `${Math.floor(seconds / 60)} 分 ${seconds % 60} 秒`;
  },

  cards: {
    approval: '需要批准',
    'outside-approval': '已提交审批',
    question: '请回答',
    'plan-review': '请确认计划',
    'unknown-outcome': '此操作生效了吗？',
    resume: '未完成的请求',
  },
  questionFrom: (asker) => `来自${asker}的提问`,
  toolCount: (title, calls) => `${title} × ${calls}`,
  toolOrigin: (origin) => `由 ${origin} 提供`,
  oneDecision: (count) => `你的决定适用于全部 ${count} 项。`,
  denialCoversAll: '若拒绝，则全部不执行。',
  alsoStops: '若拒绝，以下操作也不会执行：',
  alsoStopsMore: (rest) => `另有 ${rest} 项。`,
  showRest: (count) => `显示其余 ${count} 项`,
  showFewer: '收起',
  expires(milliseconds) {
    const seconds = Math.ceil(milliseconds / 1000);
    const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
    if (seconds <= 0) return '已过期';
    if (minutes < 2) return `${seconds} 秒后过期`;
    if (hours < 2) return `${minutes} 分钟后过期`;
    return hours < 48 ? `${hours} 小时后过期` : `${Math.floor(hours / 24)} 天后过期`;
  },
  allowAlways: (tool) => `在本次对话中始终允许“${tool}”`,
  denyWithReason: '拒绝并说明原因…',
  denyForm: { label: '为什么拒绝？助手会看到你的说明。', submit: '拒绝' },
  outsideApproval: '此事需由他人决定，在此期间你可以继续对话。',
  keepTabOpen: '只有在标签页中保持此对话打开，请求才会继续。开始新对话会撤回申请。',
  suggestions: (choices) => `建议的回答：${choices.join('、')}。`,
  resumeQuestion: '要从这里继续吗？',
  choices: {
    approve: '批准',
    deny: '拒绝',
    withdraw: '撤回申请',
    change: '要求修改',
    happened: '已生效',
    'run-again': '再次执行',
    skip: '跳过',
    resume: '继续',
    discard: '放弃',
  },
};
