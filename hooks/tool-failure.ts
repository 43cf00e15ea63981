// The name under which failed commands are reported by an older Claude Code, and wherever `init` was not run again.
import './after-tools.ts';
