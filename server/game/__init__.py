"""The science game. docs/game.md is its rulebook, and docs/game-protocol.md its wire format."""
