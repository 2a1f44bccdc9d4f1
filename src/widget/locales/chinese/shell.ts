import type { shell as english } from '../english/shell.js';

const siteFault = '本网站的助手配置有误，请联系网站管理员。';
const connectionLost = '回答尚未完成，连接已中断。';
const unavailable = '助手暂时无法使用。';
const busy = '当前请求过多，助手暂时忙不过来。';
const noCredit = '本网站的助手额度已用完，请联系网站管理员。';
const tooLong = '当前对话过长，请新建对话后继续。';
const noPlan = '助手未能为此制定可行的计划，请换一种说法试试。';

export const shell: typeof english = {
  heading: '助手',
  openPanel: (heading) => `打开${heading}`,
  close: '关闭',
  back: '返回',
  show: '查看',
  dismiss: '忽略',
  caution: '注意：',

  errors: {
    missing_endpoint: siteFault,
    invalid_endpoint: siteFault,
    invalid_option: siteFault,
    not_found: siteFault,
    origin_not_allowed: siteFault,
    unknown_model: siteFault,
    upstream_not_found: siteFault,
    upstream_auth_failed: '本网站的 AI 模型密钥被拒绝，请联系网站管理员。',
    network_error: '无法连接到助手，请检查网络。',
    stream_interrupted: connectionLost,
    stream_stalled: '助手已停止响应。',
    unauthorized: '请先登录再使用助手。',
    forbidden: '你没有在此使用助手的权限。',
    rate_limited: busy,
    upstream_rate_limited: busy,
    model_error: unavailable,
    proxy_error: unavailable,
    upstream_failed: unavailable,
    upstream_unreachable: unavailable,
    upstream_timeout: '助手响应超时。',
    upstream_interrupted: connectionLost,
    upstream_rejected: 'AI 模型拒绝了此请求。',
    upstream_quota_exceeded: noCredit,
    invalid_response: siteFault,
    invalid_request: siteFault,
    invalid_json: siteFault,
    method_not_allowed: siteFault,
    body_already_read: siteFault,
    limits_unavailable: unavailable,
    shutting_down: unavailable,
    too_many_streams: busy,
    abandoned: connectionLost,
    insufficient_quota: noCredit,
    budget_exceeded: '助手的用量已达上限，请稍后再来。',
    auth_unavailable: '暂时无法验证你的登录状态。',
    headers_failed: '无法确认你的登录状态，请刷新页面或重新登录。',
    body_too_deep: '此请求过于复杂，请新建对话后继续。',
    content_filter: '此回答被 AI 模型的内容过滤机制拦截，请换一种说法试试。',
    malformed_tool_call: '助手未能发起所需的操作。',
    body_too_large: tooLong,
    context_length_exceeded: tooLong,
    empty_reply: '助手没有给出回答。',
    reply_too_large: '助手的回答过长，无法显示。',
    invalid_plan: noPlan,
    no_valid_plan: noPlan,
    approver_failed: '审批请求未能发出。',
    message_too_long: '消息过长，请缩短后重新发送。',
    attachments_too_large: '附件超出了单条消息的上限，请移除部分附件后重新发送。',
    storage_failed: '无法在此浏览器中保存进度，请释放一些空间后重试。',
    damaged_record: '此对话的部分内容无法读取，请新建对话后继续。',
    newer_format: '此对话由较新的版本保存，请刷新页面或新建对话。',
    other: '出了点问题。',
  },
  notices: {
    storage_unavailable: '此浏览器未保存对话，离开页面后对话将会丢失。',
    session_deleted: '该对话已被删除。',
  },
};
