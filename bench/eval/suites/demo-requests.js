// Each request with what makes its outcome right. `multi` ones need a result of one call for another.

const total = (orders) => orders.reduce((sum, order) => sum + order.amountCents, 0) / 100;
const isOver = (dollars) => (order) => order.amountCents > dollars * 100;
const isUnder = (dollars) => (order) => order.amountCents < dollars * 100;

const tuning = {
  single: [
    ['What was the top product last month?', (is) => is.names('product', is.first('best', 'product'))],
    ['Draw a pie chart of revenue by product', (is) => is.charted({ type: 'pie', groupBy: 'product' })],
    ['上个月西区(West)的收入是多少?', (is) => is.quotes(is.revenue({ region: 'West' }))],
    ['在订单页显示西区(West)已退款的订单', (is) => is.filtered({ region: 'West', status: 'refunded' })],
    [
      'Which region had the highest revenue last month?',
      (is) => is.names('region', is.first('best', 'region')),
    ],
    ['How many damaged orders are there?', (is) => is.quotes(is.orders({ status: 'damaged' }).length)],
    ['How did Leo Fontaine do last month?', (is) => is.quotes(is.revenue({ rep: 'Leo Fontaine' }))],
    [
      'Show refunded West orders from the last 90 days',
      (is) => is.filtered({ region: 'West', status: 'refunded' }),
    ],
    ['Chart the six-month trend for the South', (is) => is.charted({ type: 'line', region: 'South' })],
  ],
  multi: [
    [
      'What did last month’s West orders over $1,500 add up to?',
      (is) => is.quotes(total(is.orders({ monthsAgo: 1, region: 'West' }).filter(isOver(1500)))),
    ],
    [
      'Refund last month’s delivered South orders under $450',
      (is) =>
        is.refunded(is.orders({ monthsAgo: 1, region: 'South', status: 'delivered' }).filter(isUnder(450))),
    ],
    [
      'How many Whiteboards did we sell last month?',
      (is) =>
        is.quotes(
          is.orders({ monthsAgo: 1, product: 'Whiteboard' }).reduce((sum, { units }) => sum + units, 0),
        ),
    ],
    [
      'How much has Heron Legal spent with us?',
      (is) => is.quotes(total(is.orders({ customer: 'Heron Legal' }))),
    ],
    [
      'If a region’s revenue fell more than 15% last month, chart its trend',
      (is) => is.charted({ region: is.first('fellMost', 'region') }),
    ],
    [
      'Which region fell the most last month, and who is the weakest rep there?',
      (is) => is.names('rep', is.first('weakest', 'rep', { region: is.first('fellMost', 'region') })),
    ],
    ['Refund the orders that arrived damaged', (is) => is.refunded(is.orders({ status: 'damaged' }))],
    [
      'Find the rep with the highest refund rate last month and open the orders page filtered to that rep',
      (is) => is.filtered({ rep: is.first('mostRefunds', 'rep') }),
    ],
    [
      '上个月增长最多的是哪个地区?画出这个地区的销售员收入图表',
      (is) => is.charted({ groupBy: 'rep', region: is.first('grewMost', 'region') }),
    ],
    [
      '上个月收入最高的销售员是谁?他的最大一笔订单金额是多少?',
      (is) => is.quotes(is.largest({ rep: is.first('best', 'rep') }).amountCents / 100),
    ],
    [
      'How many refunded orders, over all time, does last month’s weakest product have?',
      (is) => is.quotes(is.orders({ product: is.first('weakest', 'product'), status: 'refunded' }).length),
    ],
  ],
};

const report = {
  single: [
    [
      'Who was the best rep in the East last month?',
      (is) => is.names('rep', is.first('best', 'rep', { region: 'East' })),
    ],
    ['How much revenue have we made so far this month?', (is) => is.quotes(is.revenue({ monthsAgo: 0 }))],
    [
      'How big is the largest order ever placed in the South?',
      (is) => is.quotes(is.largest({ region: 'South' }).amountCents / 100),
    ],
    [
      'Which rep had the highest refund rate last month?',
      (is) => is.names('rep', is.first('mostRefunds', 'rep')),
    ],
    [
      'Chart orders per region as bars for the last 3 months',
      (is) => is.charted({ type: 'bar', groupBy: 'region', metric: 'orders', months: 3 }),
    ],
    [
      'How many of Maya Okada’s orders have been refunded in all?',
      (is) => is.quotes(is.orders({ rep: 'Maya Okada', status: 'refunded' }).length),
    ],
    [
      'What revenue did the Task Chair bring in last month?',
      (is) => is.quotes(is.revenue({ product: 'Task Chair' })),
    ],
    [
      'Filter the orders page to shipped orders in the North',
      (is) => is.filtered({ region: 'North', status: 'shipped' }),
    ],
    ['上个月哪个地区的收入最高?', (is) => is.names('region', is.first('best', 'region'))],
    ['上个月的总收入是多少?', (is) => is.quotes(is.revenue())],
    [
      '上个月北区(North)业绩最差的销售员是谁?',
      (is) => is.names('rep', is.first('weakest', 'rep', { region: 'North' })),
    ],
    ['目前有多少个订单还在处理中?', (is) => is.quotes(is.orders({ status: 'processing' }).length)],
    [
      '用折线图画出各地区过去12个月的收入',
      (is) => is.charted({ type: 'line', groupBy: 'region', months: 12 }),
    ],
    ['Daniel Cho 上个月的收入是多少?', (is) => is.quotes(is.revenue({ rep: 'Daniel Cho' }))],
    ['上个月哪个地区的收入下降最多?', (is) => is.names('region', is.first('fellMost', 'region'))],
    [
      '把订单页筛选为 Tom Keller 已送达的订单',
      (is) => is.filtered({ rep: 'Tom Keller', status: 'delivered' }),
    ],
  ],
  multi: [
    [
      'Find the region that grew most last month and tell me its top product',
      (is) => is.names('product', is.first('best', 'product', { region: is.first('grewMost', 'region') })),
    ],
    [
      'Who is the best rep in the region with the lowest revenue last month?',
      (is) => is.names('rep', is.first('best', 'rep', { region: is.first('weakest', 'region') })),
    ],
    [
      'Draw a bar chart by product for the region that fell the most last month',
      (is) => is.charted({ type: 'bar', groupBy: 'product', region: is.first('fellMost', 'region') }),
    ],
    [
      'Refund the largest damaged order, and only that one',
      (is) => is.refunded([is.largest({ status: 'damaged' })]),
    ],
    [
      'Take last month’s weakest rep. What was their revenue in the month before that?',
      (is) => is.quotes(is.revenue({ rep: is.first('weakest', 'rep'), monthsAgo: 2 })),
    ],
    [
      'Open the orders page on the refunded orders of last month’s best region',
      (is) => is.filtered({ status: 'refunded', region: is.first('best', 'region') }),
    ],
    [
      'Find last month’s best region, then its weakest rep, and filter the orders page to that rep',
      (is) => is.filtered({ rep: is.first('weakest', 'rep', { region: is.first('best', 'region') }) }),
    ],
    [
      'How many orders, over all time, has the rep whose revenue fell most last month taken?',
      (is) => is.quotes(is.orders({ rep: is.first('fellMost', 'rep') }).length),
    ],
    [
      '先找出上个月收入最高的地区,再告诉我那里最好的销售员是谁',
      (is) => is.names('rep', is.first('best', 'rep', { region: is.first('best', 'region') })),
    ],
    ['把所有损坏的订单都退款', (is) => is.refunded(is.orders({ status: 'damaged' }))],
    [
      '找出上个月收入最低的地区,并用饼图画出该地区各产品的收入',
      (is) => is.charted({ type: 'pie', groupBy: 'product', region: is.first('weakest', 'region') }),
    ],
    [
      '找出上个月业绩最差的销售员,然后把订单页筛选为这个人的订单',
      (is) => is.filtered({ rep: is.first('weakest', 'rep') }),
    ],
    [
      '上个月最畅销的产品,历史上一共有多少个已退款的订单?',
      (is) => is.quotes(is.orders({ product: is.first('best', 'product'), status: 'refunded' }).length),
    ],
    [
      '上个月增长最多的地区里,业绩最差的销售员是谁?',
      (is) => is.names('rep', is.first('weakest', 'rep', { region: is.first('grewMost', 'region') })),
    ],
    [
      '找出金额最大的损坏订单,然后把订单页筛选为负责该订单的销售员',
      (is) => is.filtered({ rep: is.largest({ status: 'damaged' }).rep }),
    ],
    [
      '找出上个月下降最多的地区,再把订单页筛选为该地区已送达的订单',
      (is) => is.filtered({ status: 'delivered', region: is.first('fellMost', 'region') }),
    ],
  ],
};

export const requests = { tuning, report };
