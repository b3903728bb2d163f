// Audits a stack with x402scan's discovery library and Bazaar's validators. Usage: URL
import * as scan from "@agentcash/discovery";
import {
  validateDiscoveryExtension,
  validateDiscoveryExtensionSpec,
} from "@x402/extensions/bazaar";

const [url] = process.argv.slice(2);
const openApi = (await scan.getOpenAPI(url)).value;
const routes = scan.checkL2ForOpenAPI(openApi);
const join = scan.getL3ForOpenAPI(openApi, "/join", "POST");
const probe = await fetch(`${url}/join`, { method: "POST" });
const challenge = JSON.parse(atob(probe.headers.get("payment-required")));
const { bazaar } = challenge.extensions;
const warnings = [
  ...scan.getWarningsForOpenAPI(openApi),
  ...scan.getWarningsForL2(routes),
  ...scan.getWarningsForL3(join),
  ...scan.getWarningsForL4(scan.checkL4ForOpenAPI(openApi)),
  ...scan.getWarningsFor402Body(challenge),
];

const access = routes.routes.map(({ method, path, authMode }) => [`${method} ${path}`, authMode]);
console.log(
  JSON.stringify({
    access: Object.fromEntries(access),
    warnings: warnings.map(({ severity, code }) => `${severity} ${code}`),
    bazaar: [validateDiscoveryExtension(bazaar), validateDiscoveryExtensionSpec(bazaar)],
  }),
);
