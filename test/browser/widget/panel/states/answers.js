import { showAnswer } from '../../../support/markdown.js';
import { answerWith, stage } from '../../../support/staged.js';

export async function richAnswer({ chat }) {
  await chat.open();
  await showAnswer(
    chat,
    `## Your refund
Order **A-1041** is covered by the [returns policy](/returns), for ~~14~~ 30 days.

| Item | Note | Total |
|---|---|--:|
| Desk lamp | Cracked<br>shade | $49.00 |
| Glass vase | Unopened | $132.50 |

#### Next steps
- [x] Refund approved
- [ ] Send back \`A-1041\`

\`\`\`js
const refund = await shop.refund({ order: 'A-1041', amount: 49 });
\`\`\``,
  );
}

export async function chineseAnswer({ chat }) {
  await chat.open();
  await showAnswer(
    chat,
    `# 退款说明
**提示：**请先点击**「确定」**再保存，详见https://shop.example/help，谢谢。

1. 打开订单页面
2. 选择商品
   - 台灯，约3~5天
   - 花瓶，约7~9天

> 退款将原路退回。

---

- مرحبا، تم استرداد المبلغ.
- شكرا لك!`,
  );
}

export async function answerImages({ chat, site }) {
  await chat.open();
  const text = `Here they are.\n\n![The cracked shade](${site.url}/shade.png)\n\n![Receipt](${site.url}/missing.png)`;
  const answer = await showAnswer(chat, text);
  await answer.getByRole('button', { name: /^Receipt/ }).click();
  await answer.getByRole('link').waitFor();
}

export async function markedFigures({ chat }) {
  await chat.open();
  await stage(chat, [
    answerWith('She paid $49 for the lamp and **«$87.25»** for the vase, «12%» more than in May.'),
  ]);
  await chat.log.locator('.legend').waitFor();
}
