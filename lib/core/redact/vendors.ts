// Tokens that announce themselves by a prefix.
import type { Rule } from './rule.ts';

const vendor = (kind: string, hints: string, { source }: RegExp): Rule => ({
  kind,
  hints: hints.split(' '),
  source,
  isCaseSensitive: true,
  needsNoContext: !source.includes('<exact>'),
});

export const VENDOR_RULES: readonly Rule[] = [
  vendor('github', 'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', /(?:gh[pousr]_[A-Za-z0-9]{16}|github_pat_\w{20})\w*/),
  vendor('gitlab', 'glpat- gldt- glrt- glptt-', /gl(?:pat|dt|rt|ptt)-[\w-]{16}[\w-]*/),
  vendor('anthropic', 'sk-ant-', /sk-ant-[\w-]{16}[\w-]*/),
  vendor('openai', 'sk-', /(?<![A-Za-z0-9])sk-(?=proj-|[\w-]{0,60}[A-Z0-9][A-Za-z0-9]{7}|[a-z]{20})[\w-]{20}[\w-]*/),
  vendor('stripe', 'k_live_ k_test_ whsec_', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{12}[A-Za-z0-9]*/),
  vendor('aws', 'akia asia', /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])/),
  vendor('google', 'aiza ya29. gocspx-', /(?:AIza|ya29\.|GOCSPX-)[\w-]{24}[\w-]*/),
  vendor('slack', 'xox xapp-', /(?:xox[abcdeoprs]|xapp)-[\w-]{10}[\w-]*/),
  vendor(
    'webhook',
    'hooks.slack. /webhooks/',
    /(?:hooks\.slack\.com\/\w{1,12}|\.com\/api\/webhooks)\/(?<exact>[\w/-]{20}[\w/-]*)/,
  ),
  vendor('npm', 'npm_', /npm_[A-Za-z0-9]{30}[A-Za-z0-9]*/),
  vendor('pypi', 'pypi-', /pypi-[A-Za-z0-9]{12}[\w-]{20}[\w-]*/),
  vendor('huggingface', 'hf_', /\bhf_[A-Za-z0-9]{30}[A-Za-z0-9]*/),
  vendor('sendgrid', 'sg.', /\bSG\.[\w-]{16,64}\.[\w-]{16}[\w-]*/),
  vendor('telegram', ':aa', /\d{8,10}:AA[\w-]{30}[\w-]*/),
  vendor('age', 'age-secret', /AGE-SECRET-KEY-[A-Z0-9]{20}[A-Z0-9]*/),
  vendor(
    'token',
    '_v1_ shpat_ shpss_ dckr_pat lin_api sbp_ gsk_ xai- pplx- hvs. ntn_ atatt r8_ tvly- sntry dapi glsa_ pmak-',
    /\b(?:do[opr]_v1_|shp(?:at|ss)_|dckr_pat_|lin_api_|sbp_|gsk_|xai-|pplx-|hvs\.|ntn_|ATATT|r8_|tvly-|sntry[su]_|dapi|glsa_|PMAK-)(?=[\w-]{0,40}[A-Z\d][A-Za-z\d]{7})[\w=-]{24}[\w=-]*/,
  ),
  vendor('jwt', 'eyj', /(?<![\w-])eyJ[\w-]{8}[\w-]*={0,2}\.[\w-]{8}[\w-]*(?:={0,2}\.[\w-]+)?/),
];
