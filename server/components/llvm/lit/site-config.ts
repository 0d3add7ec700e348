// Fills in the site configuration of lit.

/**
 * Fills in a checkout's `lit.site.cfg.py.in`, so that it fits whichever variables that version of LLVM has. Those that
 * are not given become empty or false, which turns optional features off.
 */
export function fillSiteConfig(template: string, values: Record<string, string | boolean>): string {
  const filled = template
    .replace('@LIT_SITE_CFG_IN_HEADER@', 'import os\n\ndef path(text):\n    return text')
    // config.llvm_src_root = path(r"@LLVM_SOURCE_DIR@")
    .replace(/r?(["'])([^"'\n]*@\w+@[^"'\n]*)\1|@(\w+)@/g, (_, _quote, text: string | undefined, name: string) => {
      if (text === undefined) return values[name] ? '1' : '0';
      // JSON's escapes are Python's too.
      return JSON.stringify(text.replace(/@(\w+)@/g, (_, inner: string) => String(values[inner] || '')));
    })
    // That call expands `%(name)s`, and would trip over a percent sign in a path.
    .replaceAll('lit_config.substitute(', 'str(');
  const additions = [
    // lit would resolve the links that hide spaces in the real paths from it.
    'os.path.realpath = os.path.abspath',
    // Keeps a --coverage build from adding to the counters in its own folder.
    'config.environment["GCOV_PREFIX"] = os.path.join(os.path.dirname(os.path.dirname(__file__)), "gcov")',
    // lit asks llvm-config about assertions, which does not know that our tools have them.
    ...(values.ENABLE_ASSERTIONS ? ['config.available_features.add("asserts")'] : []),
  ];
  return [filled, ...additions, ''].join('\n');
}
