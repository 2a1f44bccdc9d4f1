-- A session database as version 1 wrote it. Never edit it.
CREATE TABLE agent_chat_migrations (version integer primary key);
INSERT INTO agent_chat_migrations VALUES (1);
CREATE TABLE agent_chat_users (
      owner_key text primary key,
      bytes bigint not null,
      sessions bigint not null
    );
INSERT INTO agent_chat_users VALUES ('r23z7k94BermV3xReU2Y1ZLnv6N08x7h', 342, 2);
INSERT INTO agent_chat_users VALUES ('LH8oNSrxoDZE7z16pRa75vBnJVlg91n2', 111, 1);
CREATE TABLE agent_chat_sessions (
      id integer primary key autoincrement,
      session_key text not null unique,
      scope_key text not null,
      owner_key text not null,
      tenant_key text not null,
      length bigint not null,
      bytes bigint not null,
      updated_at bigint not null,
      category text,
      user_json text not null,
      scope_json text not null,
      info_json text not null
    );
INSERT INTO agent_chat_sessions VALUES (1, 'w4n5TExqBWag4xOwoaxsI2XzJ1oftiAN', 'Wz3NXu08Ob5_h4D_scV5PoLraZmg-8xI', 'r23z7k94BermV3xReU2Y1ZLnv6N08x7h', '4Y-XQ-sOGc3jxEjj0K45rOhIMtlDFuC_', 3, 236, 1700000002000, 'failed/down/reported', '"ada"', '"shop"', '{"id":"a","title":"Hello","support":{"status":"failed","rating":"down","isReported":true}}');
INSERT INTO agent_chat_sessions VALUES (2, 'YqLgnn_m-nZNzcQA_uejc9Nuu4pl9Xcj', 'Wz3NXu08Ob5_h4D_scV5PoLraZmg-8xI', 'r23z7k94BermV3xReU2Y1ZLnv6N08x7h', '4Y-XQ-sOGc3jxEjj0K45rOhIMtlDFuC_', 1, 106, 1700000003000, null, '"ada"', '"shop"', '{"id":"task-1","title":""}');
INSERT INTO agent_chat_sessions VALUES (4, 'NOBMeAp0vTbIbWrR0LGh5JoDRYyJ1H1V', 'O_A1WidqnIGA3jGS4__nOBR9AJhl2pGQ', 'LH8oNSrxoDZE7z16pRa75vBnJVlg91n2', 'HY_GzrH5TGMm1tVIPSWPyy4XnphpMlsk', 1, 111, 1700000005000, '//', '"ada"', '"shop"', '{"id":"a","title":"No tenant"}');
CREATE INDEX agent_chat_sessions_by_scope on agent_chat_sessions (scope_key);
CREATE INDEX agent_chat_sessions_by_owner on agent_chat_sessions (owner_key, category, updated_at, id);
CREATE INDEX agent_chat_sessions_by_tenant on agent_chat_sessions (tenant_key, category, updated_at, id);
CREATE TABLE agent_chat_chunks (
      session_id bigint not null,
      position bigint not null,
      bytes bigint not null,
      append_key text not null,
      records text not null,
      primary key (session_id, position)
    );
INSERT INTO agent_chat_chunks VALUES (1, 0, 35, 'dyyVFJy_pbfR54GwkmlA386bubcDvyd5', '{"z":1,"a":"你好 \u0000 \ud83d"}
2');
INSERT INTO agent_chat_chunks VALUES (1, 2, 1, 'ja66gX7vdYxMd9ZjDO39MFlALJQw0j7n', '3');
INSERT INTO agent_chat_chunks VALUES (2, 0, 6, 'mLo9UbvxbFbQ-IdG2LwTZFplREWt6l2B', '"task"');
INSERT INTO agent_chat_chunks VALUES (4, 0, 11, 'a-27bNUY0ixT6s7fgtuDFYapeprm3l-R', '"no tenant"');
CREATE TABLE agent_chat_tombstones (
      id integer primary key autoincrement,
      owner_key text not null,
      append_key text not null
    );
INSERT INTO agent_chat_tombstones VALUES (1, 'r23z7k94BermV3xReU2Y1ZLnv6N08x7h', 'Mf2Q4wsPxJsV6Fz18Kl3B3k2iFYm7awT');
CREATE INDEX agent_chat_tombstones_by_owner on agent_chat_tombstones (owner_key, id);
CREATE TABLE agent_chat_news (
  id integer primary key autoincrement, topic text not null, event text not null
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('agent_chat_sessions', 4);
INSERT INTO sqlite_sequence VALUES ('agent_chat_news', 6);
INSERT INTO sqlite_sequence VALUES ('agent_chat_tombstones', 1);
