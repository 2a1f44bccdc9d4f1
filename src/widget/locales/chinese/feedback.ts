import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: '哪里有问题？（选填）',
    submit: '发送意见',
    skip: '不用了',
    sent: '谢谢，你的意见已发送。',
  },
  report: {
    label: '遇到了什么问题？（选填）',
    labelAgain: '你已报告过此对话。还有要补充的吗？',
    submit: '发送报告',
    sent: '谢谢，你的报告已发送。',
  },
  readers: '本网站的团队可以查看你在这里填写的内容和整个对话。助手不会看到你的意见。',
  sending: '正在发送…',
  passedOn: '谢谢，已转交给网站。',
  held: '暂时无法连接网站，尚未发送。连接恢复后会自动发送，请不要关闭此页面。',
  tooLong: (most) => `内容过长，请缩短到 ${count(most)} 个字符以内。`,
  notSent: {
    session_full: '对话已满，未能发送。请新建对话，并在那里报告。',
    user_storage_full: '存储空间已满，未能发送。请在历史对话中删除一个对话后重试。',
    other: '未能发送，请稍后重试。',
  },
});
