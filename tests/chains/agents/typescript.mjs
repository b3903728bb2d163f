// Pays with an official TypeScript MCP client. Usage: MAJOR_VERSION URL JSON_ARGUMENTS KEY
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { x402Client } from "@x402/fetch";
import { privateKeyToAccount } from "viem/accounts";

const [version, url, json, key] = process.argv.slice(2);
const modules = {
  1: ["@modelcontextprotocol/sdk/client", "@modelcontextprotocol/sdk/client/streamableHttp.js"],
  2: ["@modelcontextprotocol/client"],
};
const loaded = await Promise.all(modules[version].map((name) => import(name)));
const { Client, StreamableHTTPClientTransport } = Object.assign({}, ...loaded);

const wallet = new x402Client().register("eip155:*", new ExactEvmScheme(privateKeyToAccount(key)));
const client = new Client({ name: "test", version: "1" });
client.onerror = (error) => {
  console.error(error);
  process.exit(1);
};
await client.connect(new StreamableHTTPClientTransport(new URL(url)));

const tools = (await client.listTools()).tools.map(({ name }) => name);
const join = { name: "join_queue", arguments: JSON.parse(json) };
const payment = await wallet.createPaymentPayload((await client.callTool(join)).structuredContent);
const joined = await client.callTool({ ...join, _meta: { "x402/payment": payment } });
const ticket = joined.structuredContent;
const left = await client.callTool({ name: "leave_queue", arguments: { token: ticket.token } });
const receipt = joined._meta["x402/payment-response"];
console.log(JSON.stringify({ tools, ticket, receipt, left: left.structuredContent }));
await client.close();
