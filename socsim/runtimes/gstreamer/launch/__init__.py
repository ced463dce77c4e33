"""Launch lines: parse a shell's text into elements and links, and write them as text again."""
