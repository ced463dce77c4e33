"""The commands. Each parses, calls and prints. They import the rest only when they run, so that --help is quick."""
