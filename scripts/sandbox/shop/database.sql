-- The shop's database. The roles that log in exist already, and so does the table `people`, for this session.
CREATE ROLE shop_owner;
CREATE ROLE analysts;
CREATE ROLE support_agents;
CREATE ROLE support_leads IN ROLE support_agents;
CREATE ROLE finance;
GRANT shop_owner TO steward;
GRANT analysts TO ana, dashboards;
GRANT support_leads TO mei;
GRANT support_agents TO jonas;
GRANT finance TO priya;
ALTER ROLE debezium REPLICATION;
ALTER DATABASE shop OWNER TO shop_owner;
COMMENT ON DATABASE shop IS 'The records of the shop';
SET ROLE shop_owner;

CREATE SCHEMA crm;
COMMENT ON SCHEMA crm IS 'Who our customers are';
CREATE TABLE crm.contacts (
  id text PRIMARY KEY,
  name text,
  email_address text,
  phone text,
  address_street text,
  address_city text,
  address_postcode text,
  address_country text,
  tier text,
  updated_at text
);
COMMENT ON TABLE crm.contacts IS 'One row for each customer. Kafka Connect fills it from customers.profiles.';
COMMENT ON COLUMN crm.contacts.email_address IS 'Where receipts and campaigns go';
COMMENT ON COLUMN crm.contacts.phone IS 'Masked on the way in';
COMMENT ON COLUMN crm.contacts.tier IS 'standard or plus';
CREATE VIEW crm.newsletter_audience AS
  SELECT id, email_address, address_country FROM crm.contacts WHERE tier = 'plus';
COMMENT ON VIEW crm.newsletter_audience IS 'Who gets the monthly newsletter';

CREATE SCHEMA sales;
COMMENT ON SCHEMA sales IS 'Products, orders and refunds';
CREATE TABLE sales.products (sku text PRIMARY KEY, name text NOT NULL, category text NOT NULL, price numeric(8, 2) NOT NULL);
CREATE TABLE sales.orders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id text NOT NULL,
  sku text NOT NULL REFERENCES sales.products,
  quantity integer NOT NULL CHECK (quantity > 0),
  total numeric(10, 2) NOT NULL,
  placed_at timestamptz NOT NULL
);
COMMENT ON TABLE sales.orders IS 'Paid orders, kept for seven years';
COMMENT ON COLUMN sales.orders.total IS 'In euros, with tax';
CREATE TABLE sales.refunds (
  order_id bigint PRIMARY KEY REFERENCES sales.orders,
  amount numeric(10, 2) NOT NULL,
  iban text,
  reason text
);
COMMENT ON COLUMN sales.refunds.iban IS 'Only for a refund by bank transfer';

CREATE SCHEMA support;
COMMENT ON SCHEMA support IS 'The help desk';
CREATE TABLE support.tickets (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id text NOT NULL,
  requester_email text NOT NULL,
  callback_phone text,
  subject text NOT NULL,
  status text NOT NULL DEFAULT 'open',
  internal_notes text,
  opened_at timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE support.tickets REPLICA IDENTITY FULL;
COMMENT ON TABLE support.tickets IS 'Debezium sends its changes to cdc.support.tickets.';
COMMENT ON COLUMN support.tickets.internal_notes IS 'For agents only. It never leaves the database.';
CREATE PUBLICATION tickets FOR TABLE support.tickets;

INSERT INTO sales.products SELECT * FROM goods;
INSERT INTO sales.orders (customer_id, sku, quantity, total, placed_at)
  SELECT id, sku, 1, price, now() - n * interval '97 minutes'
  FROM (SELECT *, row_number() OVER () AS n FROM people, goods) AS pairs WHERE n % 23 = 0;
INSERT INTO sales.refunds
  SELECT id, total, CASE WHEN id % 3 = 0 THEN 'GB82WEST12345698765432' END, 'Returned' FROM sales.orders WHERE id % 20 = 0;
INSERT INTO support.tickets (customer_id, requester_email, callback_phone, subject, status, internal_notes, opened_at)
  SELECT id, email, phone,
    (ARRAY['Where is my parcel?', 'Wrong size', 'Refund not received', 'Cannot log in'])[n % 4 + 1],
    (ARRAY['open', 'waiting', 'solved'])[n % 3 + 1], 'Spoke to ' || name, now() - n * interval '5 hours'
  FROM (SELECT *, row_number() OVER () AS n FROM people LIMIT 60) AS first;

CREATE SCHEMA reporting;
CREATE MATERIALIZED VIEW reporting.daily_revenue AS
  SELECT placed_at::date AS day, count(*) AS orders, sum(total) AS revenue FROM sales.orders GROUP BY 1;
COMMENT ON MATERIALIZED VIEW reporting.daily_revenue IS 'Refreshed each night';

GRANT USAGE ON SCHEMA crm, sales, support, reporting TO PUBLIC;
GRANT SELECT, INSERT, UPDATE, DELETE ON crm.contacts TO crm_sink;
GRANT SELECT ON support.tickets TO debezium;
GRANT SELECT ON sales.products TO PUBLIC;
GRANT SELECT ON sales.orders, reporting.daily_revenue TO analysts, finance;
GRANT SELECT (id, tier, address_country) ON crm.contacts TO analysts;
GRANT SELECT, INSERT ON sales.refunds TO finance;
GRANT SELECT, INSERT, UPDATE ON support.tickets TO support_agents;
GRANT SELECT (id, name, email_address) ON crm.contacts TO support_agents;
GRANT SELECT ON crm.contacts TO support_leads;
GRANT SELECT ON crm.newsletter_audience TO mailer;
-- The stray, as on Kafka.
GRANT SELECT ON crm.contacts, sales.refunds TO contractor_temp;
