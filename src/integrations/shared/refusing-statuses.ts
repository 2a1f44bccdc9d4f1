/** The HTTP statuses that turn a request away unread. Others, such as 408 and 409, may come after some of its work. */
export const refusingStatuses = [400, 401, 403, 404, 405, 406, 413, 415, 429];
