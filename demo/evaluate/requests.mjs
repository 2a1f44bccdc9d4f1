// A conversation is a list of requests sent in one session. Prompts may be tuned on `tuning` only.
export const conversations = {
  tuning: [
    [
      'Which regions fell the most last month, who are the weakest reps there, and chart the six-month trend',
      'Show me the monthly revenue of the weakest of those reps',
    ],
    ['What were the top 3 products last month?'],
    ['Was anything unusual in last month’s sales?'],
    ['Refund the orders that arrived damaged'],
    ['What will revenue be next quarter?'],
    ['Show refunded West orders from the last 90 days'],
    ['Draw a pie chart of revenue by product'],
  ],
  'held-out': [
    ['Who was the best rep in the East last month?'],
    ['How much revenue have we made so far this month?'],
    ['List the five largest orders in the South'],
    ['Which rep has the highest refund rate?'],
    ['Chart orders per region as bars for the last 3 months'],
    ['Email the sales report to my manager'],
    ['How has revenue in the North changed year on year?'],
    ['Find the region that grew most last month and show its top products'],
  ],
};
