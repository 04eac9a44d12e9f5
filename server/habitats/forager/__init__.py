"""The foraging bug, which learns within its one life. docs/forager.md has the rules and the results."""
