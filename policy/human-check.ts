/** How a check for a human shows in a live page, and in the HTML of a page that is nothing else. */
export const HUMAN_CHECKS = {
  Altcha: { selector: 'altcha-widget', html: /<altcha-widget/i },
  reCAPTCHA: {
    selector:
      '.g-recaptcha:not([data-size=invisible], button, input), iframe[src*="/recaptcha/"]:not([src*="size=invisible"])',
    html: /class=["']?g-recaptcha/i,
  },
  hCaptcha: {
    selector: '.h-captcha:not([data-size=invisible], button, input), iframe[src*="hcaptcha.com"]',
    html: /class=["']?h-captcha/i,
  },
  Turnstile: {
    selector:
      '.cf-turnstile, iframe[src*="challenges.cloudflare.com"], #challenge-form, #challenge-error-text',
    html: /cf-turnstile|_cf_chl_opt|<title>Just a moment/i,
  },
  Anubis: { selector: 'script#anubis_challenge', html: /anubis_challenge|\/\.within\.website\/x\//i },
  Imperva: {
    selector: 'iframe[src*="_Incapsula_Resource"]',
    html: /Incapsula incident ID|<iframe[^>]{0,200}_Incapsula_Resource|_Incapsula_Resource[^<]{0,300}<\/script>\s*<body>\s*<\/body>/i,
  },
  'AWS WAF': {
    selector:
      'awswaf-captcha, body:has(#challenge-container, #captcha-container):not(:has(a[href], main, nav))',
    html: /gokuProps|awsWafCookieDomainList/,
  },
};

/** By status and headers alone. */
export function isHumanCheckAnswer(status: number, header: (name: string) => string | undefined): boolean {
  return (
    status === 202 || header('cf-mitigated') === 'challenge' || header('x-amzn-waf-action') !== undefined
  );
}

const DRAWN_BY_SCRIPT =
  /\b(?:grecaptcha(?:\.enterprise)?|hcaptcha|turnstile)\.render\s*\(|createElement\(\s*["']altcha-widget/;
const COMMENT_FIELD = /<textarea(?![^>]{0,300}-response)/i;
/** A page that says more than this has content of its own. */
export const LONGEST_PROMPT = 300;

function textLength(html: string): number {
  return html.replace(/<(script|style)\b[^]*?(?:<\/\1>|$)|<[^<>]*>|\s+/gi, '').length;
}

/** A check that guards only a form for comments does not stand between the reader and the page. */
export function isHumanCheckPage(html: string): boolean {
  const start = html.slice(0, 100_000);
  if (!/<[a-z!]/i.test(start.slice(0, 1000))) return false;
  const outside = start.replace(/<form\b[^]*?(?:<\/form>|$)/gi, (form) =>
    COMMENT_FIELD.test(form) ? '' : form,
  );
  const page = textLength(outside) > LONGEST_PROMPT ? outside : start;
  return (
    Object.values(HUMAN_CHECKS).some((check) => check.html.test(page)) ||
    (DRAWN_BY_SCRIPT.test(page) && textLength(page) <= LONGEST_PROMPT)
  );
}
